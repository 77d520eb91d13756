import { once } from 'node:events'
import { chmodSync, lstatSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { request } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { LIMITS } from '../../src/plan/values/limits.ts'
import { openDiskFile, createInMemoryFile } from '../../src/node/store/opened-file.ts'
import { startPageServer } from '../../src/node/server/server.ts'
import { createCliWorkspace } from '../support/cli.ts'

async function serveFile(file, site) {
  const { url, close } = await startPageServer({ site, port: 0, file, tools: {} })
  onTestFinished(close)
  const { origin, hash } = new URL(url)
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` }
  const api = `${origin}/api/file`
  const get = (knownEtag) => fetch(api, { headers: { ...headers, ...(knownEtag && { 'if-none-match': knownEtag }) } })
  const etag = (await get()).headers.get('etag')
  const put = (body, extraHeaders = {}) =>
    fetch(api, { method: 'PUT', body, headers: { ...headers, 'if-match': etag, ...extraHeaders } })
  const { writable } = await (await fetch(`${origin}/api/manifest`, { headers })).json()
  return { api, headers, get, put, etag, writable }
}

async function servePlanFile(text = 'first') {
  const directory = createCliWorkspace({ 'plan.yaml': text })
  return { ...directory, ...(await serveFile(await openDiskFile(directory.path('plan.yaml')), directory.path('.'))) }
}

test('a save follows a symbolic link, preserves the file mode and leaves no temporary file', async () => {
  const { path, read } = createCliWorkspace({ 'plan.yaml': 'first' })
  chmodSync(path('plan.yaml'), 0o660)
  symlinkSync('plan.yaml', path('link.yaml'))
  const { get, put, writable } = await serveFile(await openDiskFile(path('link.yaml')), path('.'))
  const saved = await put('\uFEFF天气\r\n')
  expect([writable, saved.status, read('plan.yaml')]).toEqual([true, 204, '\uFEFF天气\r\n'])
  expect(saved.headers.get('etag')).toBe((await get()).headers.get('etag'))
  expect(lstatSync(path('link.yaml')).isSymbolicLink()).toBe(true)
  expect(statSync(path('plan.yaml')).mode & 0o777).toBe(0o660)
  expect(readdirSync(path('.'))).toEqual(['link.yaml', 'plan.yaml'])
})

test('a save neither overwrites a newer version nor recreates a deleted file', async () => {
  const { put, write, read, path } = await servePlanFile()
  write('plan.yaml', 'newer')
  expect([(await put('mine')).status, read('plan.yaml')]).toEqual([412, 'newer'])
  rmSync(path('plan.yaml'))
  expect([(await put('mine')).status, readdirSync(path('.'))]).toEqual([412, []])
})

test('exactly one of two concurrent saves of the same version succeeds', async () => {
  const { put, read } = await servePlanFile()
  const statuses = (await Promise.all([put('0'), put('1')])).map(({ status }) => status)
  expect(statuses.toSorted()).toEqual([204, 412])
  expect(read('plan.yaml')).toBe(String(statuses.indexOf(204)))
})

test('a save requires the token, the same origin, If-Match and a size within the limit', async () => {
  const { put, read, api, headers, etag } = await servePlanFile()
  expect((await put('mine', { authorization: '' })).status).toBe(403)
  expect((await put('mine', { origin: 'http://other.example' })).status).toBe(403)
  expect((await put('mine', { 'if-match': '' })).status).toBe(428)
  const oversizedRequest = request(api, {
    method: 'PUT',
    headers: { ...headers, 'if-match': etag, 'content-length': LIMITS.jsonPlan + 1 },
  })
  oversizedRequest.flushHeaders()
  expect((await once(oversizedRequest, 'response'))[0].statusCode).toBe(413)
  oversizedRequest.destroy()
  expect(read('plan.yaml')).toBe('first')
})

test('standard input and run files are read-only', async () => {
  const saved = await servePlanFile('{"format":"dagscope-run"}\n')
  for (const { put, writable } of [
    saved,
    await serveFile(createInMemoryFile('standard input', Buffer.from('a')), saved.path('.')),
  ])
    expect([writable, (await put('mine')).status]).toEqual([false, 405])
})

test('a file in another format is read-only, even if its format changed after it was opened', async () => {
  const chart = 'graph LR\na --> b\n'
  expect((await servePlanFile(chart)).writable).toBe(false)
  const { get, put, write, read } = await servePlanFile()
  write('plan.yaml', chart)
  const response = await put('mine', { 'if-match': (await get()).headers.get('etag') })
  expect([await response.text(), read('plan.yaml')]).toEqual([
    expect.stringContaining('no longer a dagscope plan'),
    chart,
  ])
})

test('a conditional read returns 304 after a touch, and the new content after a save by rename', async () => {
  const { get, etag, write, path } = await servePlanFile()
  write('plan.yaml', 'first')
  expect((await get(etag)).status).toBe(304)
  write('new', 'second')
  renameSync(path('new'), path('plan.yaml'))
  expect(await (await get(etag)).text()).toBe('second')
})

test('a save with a different dagscope-path is rejected', async () => {
  const { put, read } = await servePlanFile()
  expect([(await put('mine', { 'dagscope-path': 'other.yaml' })).status, read('plan.yaml')]).toEqual([409, 'first'])
})

test('a deleted file returns 404 with its name', async () => {
  const { get, path } = await servePlanFile()
  rmSync(path('plan.yaml'))
  const response = await get()
  expect([response.status, await response.text()]).toEqual([
    404,
    expect.stringMatching(/^Cannot read plan.yaml: .*no such file/),
  ])
})
