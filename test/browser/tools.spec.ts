import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { startEverythingServer, getOfficialServerConfig } from '../support/mcp.ts'
import { handleServiceRequest } from '../support/services.ts'
import { App, expect, startDagscope, test } from './app.ts'

const KEY = 'sk-test-4f9c2b7e'

async function openSettingsTab(app, tab) {
  await app.getButton('Settings').click()
  await app.openTab(tab)
}

async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer()
    for (const [name, text] of Object.entries(entries)) transfer.items.add(new File([text], name))
    return transfer
  }, files)
  await page.getByRole('dialog').dispatchEvent('drop', { dataTransfer })
}

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).include('dialog').analyze()
  expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([])
}

test('dropped files are stored, searched and removed, and a run searches and adds documents', async ({ app, page }) => {
  await openSettingsTab(app, 'Knowledge base')
  await expect(page.getByText('No documents yet.')).toBeVisible()
  await dropFiles(page, {
    'plan.yaml': 'name: Not to be opened\nnodes: []',
    '故宫.md': '故宫八点半开放。',
    'a.pdf': '%PDF\0',
  })
  const documents = page.getByRole('list', { name: 'Documents' }).getByRole('listitem')
  await expect(documents).toHaveCount(2)
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText(/^a\.pdf is not UTF-8 text/)
  await expect(page.getByLabel('Title')).toHaveValue('A day out')
  await expectAccessible(page)
  await app.getButton('Remove 故宫.md').click()
  await expect(documents).toHaveCount(1)
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click()
  await page.getByLabel('Try a search').fill('几点开放')
  await expect(page.getByRole('list', { name: 'Passages' })).toContainText('故宫八点半开放。')

  await page.reload()
  await app.openPlan({
    nodes: [
      { id: 'find', tool: 'rag_search', params: { query: '开放' } },
      { id: 'save', tool: 'save_document', params: { title: 'Copy', content: '{{ $.find.hits[0].text }}' } },
    ],
  })
  await app.runForReal()
  await app.expectRun('done')
  await openSettingsTab(app, 'Knowledge base')
  await expect(documents).toContainText(['Copy', 'plan.yaml', '故宫.md'])
})

for (const usesServer of [true, false])
  test(`built-in tools use the URLs in the settings, ${usesServer ? 'through the' : 'with no'} server`, async ({
    app,
    page,
    startMockServer,
  }) => {
    const service = await startMockServer((call) => handleServiceRequest(call.response, call), { cors: !usesServer })
    if (!usesServer) {
      await page.evaluate(() => localStorage.removeItem('dagscope-token'))
      await page.reload()
    }
    await openSettingsTab(app, 'Tools')
    await page.getByLabel('Wikipedia').fill('wiki')
    await expect(page.getByText('Enter an http:// or https:// URL')).toBeVisible()
    for (const label of ['Wikipedia', 'Open-Meteo geocoding', 'Open-Meteo forecast'])
      await page.getByLabel(label).fill(service.url)
    await page.getByLabel('RSS or Atom feed').fill(`${service.url}/rss`)
    await expectAccessible(page)
    await app.getButton('Done').click()
    await app.openPlan({
      nodes: [
        { id: 'web', tool: 'search_web', params: { query: 'bees' } },
        { id: 'weather', tool: 'get_weather', params: { city: 'Lisbon' } },
        { id: 'news', tool: 'get_news' },
      ],
    })
    await app.runForReal()
    await app.expectRun('done')
    await expect(app.getNode('weather')).toContainText('Lisbon')
    expect(service.calls).toHaveLength(4)
  })

test('an HTTP MCP server adds tools to the palette with forms and progress, and its key stays out of the run file', async ({
  app,
  page,
}) => {
  const server = await startEverythingServer({ key: KEY })
  const noCorsServer = await startEverythingServer({ cors: false })
  try {
    const LONG = { id: 'long', tool: 'all__trigger-long-running-operation', params: { duration: 3, steps: 6 } }
    await app.openPlan({ nodes: [LONG] })
    await openSettingsTab(app, 'MCP servers')
    const mcpServers = {
      all: { url: server.url, headers: { Authorization: `Bearer ${KEY}` } },
      closed: { url: noCorsServer.url },
      program: { command: 'touch', args: ['never'], env: { TOKEN: 'for-a-program' } },
    }
    await page.getByLabel('A server’s URL').fill(JSON.stringify({ mcpServers }))
    await app.getButton('Connect').click()
    await expect(page.getByRole('list', { name: 'MCP servers' })).toContainText(/all \d+ tools/)
    await expect(page.getByRole('dialog').getByRole('alert')).toHaveText(/"closed".*CORS.*"program".*--mcp FILE/s)
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('for-a-program')
    await expectAccessible(page)
    await app.getButton('Done').click()

    await app.getButton('get-sum').click()
    await app.getField('a *').fill('2')
    await app.getField('b *').fill('3')
    await app.runForReal()
    await expect(app.getNode('long')).toContainText(/\d\/6/)
    await app.expectRun('done')
    await expect(app.getNode('get-sum')).toContainText('5')
    expect(await app.downloadText('run')).not.toContain(KEY)

    const postCount = server.requests.filter(({ method }) => method === 'POST').length
    await page.reload()
    await expect(app.getButton('get-sum')).toBeVisible()
    expect(server.requests.filter(({ method }) => method === 'POST')).toHaveLength(postCount)
  } finally {
    server.close()
    noCorsServer.close()
  }
})

test('the local server proxies its MCP servers and its knowledge directory', async ({ page }) => {
  const directory = mkdtempSync(join(tmpdir(), 'dagscope-'))
  const getPath = (name) => join(directory, name)
  const nodes = [
    { id: 'read', tool: 'files__read_text_file', params: { path: getPath('note.txt') } },
    { id: 'save', tool: 'save_document', params: { title: 'Copy', content: '{{ $.read.content }}' } },
  ]
  writeFileSync(getPath('note.txt'), 'Bees dance.')
  writeFileSync(getPath('plan.json'), JSON.stringify({ nodes }))
  writeFileSync(
    getPath('mcp.json'),
    JSON.stringify({ mcpServers: { files: getOfficialServerConfig('filesystem', directory) } }),
  )
  const { url, stop } = await startDagscope(
    getPath('plan.json'),
    '--mcp',
    getPath('mcp.json'),
    '--knowledge',
    directory,
  )
  try {
    const app = new App(page)
    await page.goto(url)
    await expect(page.getByRole('heading', { name: 'MCP: files' })).toBeVisible()
    await app.runForReal()
    await app.expectRun('done')
    expect(readFileSync(getPath('Copy.md'), 'utf8')).toBe('Bees dance.')
    await openSettingsTab(app, 'MCP servers')
    await expect(page.getByRole('list', { name: 'MCP servers' })).toContainText('From the command line')
  } finally {
    stop()
  }
})
