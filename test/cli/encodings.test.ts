import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { decodeFile, encodeFile } from '../../src/formats/shared/file-encoding.ts'
import { run, writeRun } from '../../src/index.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { encodeCp1252, encodeUtf16Le, UNICODE_ENCODERS } from '../support/encodings.ts'
import { startMockServer } from '../support/loopback.ts'
import { getMisbehavingServerConfig } from '../support/mcp.ts'

// In UTF-16, U+4E0A contains the byte of a line feed, and U+2020 contains the bytes of two spaces.
const TEXT = 'Müller 上† 🐝'

const createPlan = (text) => `input: { name: ${text} }
nodes:
  - { id: first, type: code, params: { name: '{{ $.input.name }}', source: params.name } }
  - { id: second, type: code, params: { name: '{{ $.first }}', source: params.name + "!" } }
output: '{{ $.second }}'
`

async function createRunFile(text) {
  const { result, log } = run(createPlan(text))
  await result
  return writeRun(log)
}

function createTrace(name) {
  const span = { traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), name, startTimeUnixNano: '1', endTimeUnixNano: '2' }
  return `${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })}\n`
}

function createWorkspace(files) {
  const directory = createCliWorkspace()
  for (const [name, bytes] of Object.entries(files)) writeFileSync(directory.path(name), bytes)
  return directory
}

describe.each(UNICODE_ENCODERS)('a file in %s', (_, encode) => {
  test('is rewritten in its original encoding', () => {
    const original = encode(TEXT)
    expect(Buffer.from(encodeFile(decodeFile('It', original), original))).toEqual(original)
  })

  test('is resumed if its last line is truncated inside a character', async () => {
    const completeFile = await createRunFile(TEXT)
    const truncatedFile = encode(completeFile.slice(0, completeFile.indexOf('🐝!') + 2)).subarray(0, -1)
    const { json } = createWorkspace({ 'run.jsonl': truncatedFile })
    expect((await json(['resume', 'run.jsonl', '--retry', 'second'])).value.output).toBe(`${TEXT}!`)
    expect(await json(['replay', 'run.jsonl'])).toMatchObject({ stderr: '', value: { output: `${TEXT}!` } })
  })
})

test('a UTF-16 run file that ends in half a code unit is resumed', async () => {
  const lines = (await createRunFile(TEXT)).trim().split('\n').slice(0, -1)
  const { json } = createWorkspace({ 'run.jsonl': encodeUtf16Le(`${lines.join('\n')}\n{`).subarray(0, -1) })
  await json(['resume', 'run.jsonl'])
  expect(await json(['replay', 'run.jsonl'])).toMatchObject({
    stderr: '',
    value: { status: 'done', output: `${TEXT}!` },
  })
})

test('a run file is read up to NUL bytes that truncate a character', async () => {
  const completeFile = Buffer.from(await createRunFile(TEXT))
  const { json } = createWorkspace({ 'run.jsonl': completeFile.fill(0, completeFile.indexOf('🐝!') + 2) })
  const { value, stderr } = await json(['replay', 'run.jsonl'])
  expect([value.nodes.first.output, stderr]).toEqual([TEXT, expect.stringContaining('the last line is truncated')])
})

test('a UTF-16 plan runs from standard input', async () => {
  const { value } = await createCliWorkspace().json(['run', '-'], { input: encodeUtf16Le(createPlan(TEXT)) })
  expect(value.output).toBe(`${TEXT}!`)
})

test('a UTF-16 trace whose last line is truncated inside a character is read', async () => {
  const truncatedFile = encodeUtf16Le(`${createTrace(TEXT)}{"resourceSpans":[{"a":"🐝`).subarray(0, -1)
  const { stdout, stderr } = await createWorkspace({ 'trace.json': truncatedFile }).dagscope([
    'convert',
    'trace.json',
    '--to',
    'plan',
  ])
  expect(stdout).toContain(TEXT)
  expect(stderr).toContain('The last line is truncated')
})

test('a UTF-16 MCP file and its envFile are read', async () => {
  const { json } = createWorkspace({
    'mcp.json': encodeUtf16Le(
      JSON.stringify({ servers: { größe: { ...getMisbehavingServerConfig(), envFile: 'keys.env' } } }),
    ),
    'keys.env': encodeUtf16Le('API_KEY=äö\n'),
    'plan.yaml': 'nodes: [{ id: call, tool: größe__fail }]',
  })
  const { value } = await json(['run', 'plan.yaml', '--mcp', 'mcp.json'])
  expect(value.nodes.call.error).toBe('No entry for äö')
})

test.each([
  ['plan', ['check', 'file'], () => createPlan('Müller')],
  ['run file', ['replay', 'file'], () => createRunFile('Müller')],
  ['run file to resume', ['resume', 'file'], () => createRunFile('Müller')],
  ['trace', ['replay', 'file'], () => createTrace('Müller')],
  ['MCP file', ['check', 'plan.yaml', '--mcp', 'file'], () => '{ "servers": { "müller": {} } }'],
])('a Windows-1252 %s is rejected, and the error names the encoding', async (_, args, createText) => {
  const file = encodeCp1252(await createText())
  const { dagscope, path } = createWorkspace({ file, 'plan.yaml': createPlan('a') })
  const { code, stdout, stderr } = await dagscope(args)
  expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(/file.*is not UTF-8 text.*Windows-1252/)])
  expect(readFileSync(path('file'))).toEqual(file)
})

test('a UTF-16 run file without a BOM is rejected with an encoding error', async () => {
  const { dagscope } = createWorkspace({ file: Buffer.from(await createRunFile('a'), 'utf16le') })
  expect((await dagscope(['replay', 'file'])).stderr).toContain('UTF-16 with no BOM')
})

test('the CLI bundle includes the multi-byte encoding tables', async () => {
  const { url } = await startMockServer((response) =>
    response.end(encodeCp1252('<meta charset=gbk><p>\xcc\xec\xc6\xf8')),
  )
  const { json } = createCliWorkspace({ 'plan.json': [{ id: 'page', tool: 'fetch_page', params: { url } }] })
  const { value } = await json(['run', 'plan.json', '--allow-host', '127.0.0.1'])
  expect(value.nodes.page).toMatchObject({ error: null, output: { text: '天气' } })
})
