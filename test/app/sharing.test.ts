import { inflateRawSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { createMockNode, streamReply } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'
import { waitUntil } from './support/locator.ts'
import { startMockServer } from './support/mock-server.ts'

const PRIVATE = /salaries|earns|\b9000\b/

async function readLinkedPlan(app) {
  await app.clickMenuItem('Export', 'Copy a link')
  await expect(app.getByText('The link is copied')).toBeVisible()
  const link = await app.readClipboard()
  return inflateRawSync(Buffer.from(link.split('#plan=')[1], 'base64url')).toString()
}

async function askQuestion(app, prompt) {
  await app.getByLabel('Prompt', { exact: true }).press('Control+a')
  await app.type(prompt)
  await app.press('Enter')
  await expect(app.title).toHaveValue(prompt)
  await app.getButton('Get the answer').click()
  await app.getButton('Allow and run').click()
  await app.expectRun('done')
}

test("a follow-up's conversation history appears only in its runs, and a new plan starts a new conversation", async () => {
  const app = await openEditor()
  const model = await startMockServer(({ response, count }) =>
    streamReply(response, count === 1 ? 'Ada earns 9000' : 'Yes'),
  )
  await app.setModel(model.url)
  await app.getByLabel('Planner mode').selectOption('Chat')
  await askQuestion(app, 'List the salaries')
  await askQuestion(app, 'Is that much')
  expect(model.calls[1].body).toContain('Ada earns 9000')
  expect((await readLinkedPlan(app)) + (await app.downloadText('plan'))).not.toMatch(PRIVATE)

  await app.reload()
  await app.runForReal()
  await waitUntil(() => expect(model.calls[2]?.body).toContain('Ada earns 9000'))
  await app.expectRun('done')

  await app.clickMenuItem('Library', 'New plan')
  await app.getByLabel('Planner mode').selectOption('Chat')
  await askQuestion(app, 'Name a tea')
  expect(model.calls[3].body + (await readLinkedPlan(app)) + (await app.downloadText('run'))).not.toMatch(PRIVATE)
})

test('a plan that contains earlier turns opens, and is exported and run without them', async () => {
  const app = await openEditor()
  const createText = (earlier) => `# Kept
name: Stored
input:
  request: Hello
  earlier: ${earlier}
nodes:
  - { id: answer, type: think, params: { prompt: '{{ $.input.earlier }}' } }
`
  await app.openText(createText('[{ prompt: List the salaries, answer: Ada earns 9000 }]'))
  await expect(app.title).toHaveValue('Stored')
  for (const text of [await readLinkedPlan(app), await app.downloadText('plan')])
    expect(text).toContain(createText('[]'))
  await app.runSimulation('done')
  expect(await app.downloadText('run')).not.toMatch(PRIVATE)
})

test('the inspector shows a pin in the run file that no node used', async () => {
  const app = await openEditor()
  const header = {
    format: 'dagscope-run',
    version: 1,
    id: 'pinned',
    started: '2026-01-01T00:00:00Z',
    mode: 'real',
    seed: 1,
  }
  const run = {
    ...header,
    input: {},
    plan: { version: 1, nodes: [createMockNode('a')] },
    pins: { deleted: 'Ada earns 9000' },
  }
  await app.openText(`${JSON.stringify(run)}\n`, 'run.jsonl')
  await app.getByText('Pinned outputs').click()
  await expect(app.inspector.getByText('Ada earns 9000')).toBeVisible()
})
