import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { writeOfficialServersConfig } from '../support/official-mcp.ts'
import { App, expect, startDagscope, test } from './app.ts'

const KEY = 'sk-env-7c1d02aa'
const toJson = JSON.stringify
const formatChunk = (content, finish_reason?) =>
  `data: ${toJson({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`

/** Starts a streamed reply on `response`, whose chunks the test sends with `send` and `end`. */
function openReplyStream(response) {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  return { send: (text) => response.write(formatChunk(text)), end: (text) => response.end(formatChunk(text, 'stop')) }
}

const getPlannerRegion = (page) => page.getByRole('region', { name: 'Planner' })
const getAnswerRegion = (page) => page.getByRole('region', { name: 'Answer' })

test('a prompt becomes a plan, runs against the official MCP servers, and streams an answer', async ({
  page,
  startMockServer,
}) => {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'dagscope-')))
  writeFileSync(join(directory, 'tea.txt'), 'Oolong steeps for 3 minutes.')
  const replies = []
  const model = await startMockServer(({ response }) => replies.push(openReplyStream(response)), { cors: false })
  process.env.DAGSCOPE_API_KEY = KEY
  const { url, stop } = await startDagscope(
    '--mcp',
    writeOfficialServersConfig(directory),
    '--base-url',
    model.url,
    '--model',
    'tiny',
  )
  delete process.env.DAGSCOPE_API_KEY
  const received = []
  page.on(
    'response',
    (response) =>
      void response.text().then(
        (text) => received.push(text),
        () => {},
      ),
  )
  try {
    const app = new App(page)
    await page.goto(url)
    await expect(app.getButton('by tiny')).toBeVisible()
    await app.submitPrompt('Read tea.txt, then remember it and tell me')

    await expect.poll(() => replies.length).toBe(1)
    expect(model.calls[0].body).toMatch(/files__read_text_file.*memory__create_entities/)
    expect(model.calls[0].headers.authorization).toBe(`Bearer ${KEY}`)
    const entities = [{ name: 'Oolong', entityType: 'tea', observations: ['{{ $.read.content }}'] }]
    replies[0].send(
      `{"name":"Tea","nodes":[${toJson({ id: 'read', tool: 'files__read_text_file', params: { path: join(directory, 'tea.txt') } })},`,
    )
    await expect(app.getNode('read')).toBeVisible()
    replies[0].end(
      `${toJson({ id: 'keep', tool: 'memory__create_entities', params: { entities } })},{"id":"tweet","tool":"post_tweet"}]}`,
    )
    await expect(getPlannerRegion(page)).toContainText(
      /Full plan.*Structured output.*no tool "post_tweet", so "tweet" is omitted/,
    )

    await app.getButton('Get the answer').click()
    await app.getButton('Allow and run').click()
    await expect.poll(() => replies.length).toBe(2)
    expect(model.calls[1].body).toContain('Oolong steeps for 3 minutes.')
    replies[1].send('Steep it for **three')
    await expect(getAnswerRegion(page)).toContainText('Steep it for')
    await app.expectRun('running')
    replies[1].end(` minutes**. <i>raw</i> ![chart](${model.url}/leak.png)`)
    await app.expectRun('done')
    await expect(getAnswerRegion(page).locator('strong')).toHaveText('three minutes')
    await expect(getAnswerRegion(page)).toContainText('<i>raw</i> chart')
    expect(readFileSync(join(directory, 'memory.jsonl'), 'utf8')).toContain('Oolong steeps for 3 minutes.')
    expect(
      (await new AxeBuilder({ page }).analyze()).violations.filter(({ impact }) => /serious|critical/.test(impact)),
    ).toEqual([])

    await app.submitPrompt('And how hot, then?')
    await expect.poll(() => model.calls[2]?.body).toContain('Answer: Steep it for **three minutes**')
    await app.getButton('Cancel').click()
    await expect.poll(() => model.calls[2].aborted).toBe(true)
    expect(model.calls).toHaveLength(3)
    for (const text of [...received, await app.downloadText('run'), await app.downloadText('plan')])
      expect(text).not.toContain(KEY)
  } finally {
    stop()
  }
})
