import { expect, test } from 'vitest'
import { getHost } from '../../support/http.ts'
import { createHttpNode } from '../../support/mock-server.ts'
import { openEditor } from '../support/editor.tsx'
import { waitUntil } from '../support/locator.ts'
import { startMockServer } from '../support/mock-server.ts'
import { createStore } from '../support/workspace.ts'

test("the consent dialog lists the host of a fork's edited input, and of an imported run's node that runs in isolation", async () => {
  const app = await openEditor()
  const [first, second] = [await startMockServer(), await startMockServer()]
  await app.openPlan({ input: { base: first.url }, nodes: [createHttpNode('a', { url: '{{ $.input.base }}' })] })
  await app.runForReal()
  await app.expectRun('done')
  const file = await app.downloadText('run')
  await app.getButton('Edit').click()
  await app.getField('$.input.base').fill(second.url)
  await app.getButton('Fork').click()
  await app.getButton('Start the fork').click()
  await expect(app.dialog).toContainText(getHost(second))
  expect(second.calls).toEqual([])

  const otherUser = await openEditor({ sibling: app, store: createStore() })
  await otherUser.openText(file, 'a.run.jsonl')
  await otherUser.selectNode('a')
  await otherUser.getButton('Try it alone').click()
  await otherUser.getButton('Call it for real').click()
  await expect(otherUser.getByRole('dialog', { name: 'for real?' })).toContainText(getHost(first))
  expect(first.calls).toHaveLength(1)
  await otherUser.getButton('Allow and run').click()
  await waitUntil(() => expect(first.calls.length).toBe(2))
})

test('the consent dialog for a resume lists a host that was entered at a breakpoint', async () => {
  const app = await openEditor()
  const [planned, typed] = [await startMockServer(), await startMockServer()]
  await app.openPlan({ nodes: [createHttpNode('a', planned)] })
  await app.selectNode('a')
  await app.press('b')
  await app.runForReal()
  await app.getField('Edit params').fill(JSON.stringify({ url: typed.url }))
  await app.getButton('Set params').click()
  await expect(app.getNode('a')).toContainText('by hand')
  await app.reload()
  await app.getButton('Resume').click()
  await expect(app.dialog).toContainText(getHost(typed))
})

test('the consent dialog warns when an output or a replan can determine the host', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  for (const [name, node] of Object.entries({
    login: createHttpNode('b', { url: `http://{{ $.a }}@${getHost(server)}` }),
    replan: createHttpNode('b', server, { on_failure: 'replan' }),
  })) {
    await app.openPlan({ name, nodes: [createHttpNode('a', server), node] })
    await app.getByRole('radio', { name: 'Real' }).check()
    await app.getButton('Run').click()
    await expect(app.dialog).toContainText('may reach other hosts')
    await app.getButton('Cancel').click()
  }
})

test("the consent dialog lists a sub-agent's tools, their services and its model's host", async () => {
  const app = await openEditor()
  const model = await startMockServer()
  await app.setModel(model.url)
  await app.openPlan({
    nodes: [
      { id: 'research', type: 'sub_agent', agent: 'research_agent', goal: 'Otters' },
      { id: 'plain', type: 'think', params: { prompt: 'Oslo', agent: { tools: ['get_weather'] } } },
    ],
  })
  await app.getByRole('radio', { name: 'Real' }).check()
  await app.getButton('Run').click()
  for (const text of ['fetch_page', '*.wikipedia.org', 'api.open-meteo.com', getHost(model), 'may reach other hosts'])
    await expect(app.dialog).toContainText(text)
})

test('a real run with an unknown tool is rejected before any call', async () => {
  const app = await openEditor()
  await app.getByRole('radio', { name: 'Real' }).check()
  await app.getButton('Run').click()
  await expect(app.dialog).toContainText('The page has no get_crowds')
  await expect(app.getButton('Allow and run')).toHaveCount(0)
})
