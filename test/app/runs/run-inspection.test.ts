import { expect, test } from 'vitest'
import { createHttpNode, streamReply } from '../../support/mock-server.ts'
import { openEditor } from '../support/editor.tsx'
import { startMockServer } from '../support/mock-server.ts'

test('the Why panel, conditions, the console, the critical path and the event filter explain a run', async () => {
  const app = await openEditor()
  await app.runSimulation('degraded')
  await expect(app.locator('.gantt .critical .gantt-name').first()).toContainText('weather')
  await app.selectNode('remind')
  await expect(app.inspector.getByRole('group', { name: 'Why' })).toContainText(
    /403 Forbidden.*tickets → book → remind/,
  )
  await expect(app.locator('.card.in-chain')).toHaveCount(3)
  await app.selectNode('heat')
  await expect(app.inspector).toContainText('$.weather.temp = 33')
  await expect(app.inspector.getByRole('group', { name: 'Why' })).toContainText('weather')

  await app.openTab('Console')
  await app.getByLabel('Path or condition').fill('$.weather.temp > 30')
  await expect(app.getByRole('region', { name: 'Replay' }).getByRole('tabpanel').locator('pre')).toHaveText('true')
  await app.seekTimeline(500)
  await expect(app.getByRole('region', { name: 'Replay' }).getByRole('tabpanel').locator('.callout')).toContainText(
    'weather',
  )

  await app.openTab('Events')
  await app.getByLabel('Filter events').fill('503')
  await expect(app.locator('.event-row')).toHaveCount(2)
  await app.locator('.event-row').last().click()
  await expect(app.getNode('weather')).toContainText('Retry 3/3')
})

test('tokens are counted once, the exact request is shown, and a think node runs in isolation with another model', async () => {
  const app = await openEditor()
  const model = await startMockServer(({ response, body }) => streamReply(response, `From ${JSON.parse(body).model}`))
  const nodes = [
    { id: 'ask', type: 'think', params: { prompt: 'First', model: 'small' } },
    { id: 'each', type: 'think', for_each: [1, 2, 3], depends_on: ['ask'], params: { prompt: 'Item {{ $.item }}' } },
  ]
  await app.setModel(model.url)
  await app.openPlan({ nodes })
  await app.runForReal()
  await app.expectRun('done')
  await expect(app.inspector).toContainText('400 tokens')
  await app.selectNode('each')
  await expect(app.inspector).toContainText('300 tokens')
  await app.selectNode('ask')
  await expect(app.inspector.locator('details').filter({ hasText: 'Model call' })).toContainText(
    /model"small".*From small/,
  )

  await app.getButton('Try it alone').click()
  await app.dialog.getByLabel('Model', { exact: true }).fill('large')
  await app.getButton('Call it for real').click()
  await expect(app.getByRole('region', { name: 'This call' })).toContainText(/100 tokens.*From large/)
  await expect(app.getByRole('region', { name: 'As recorded' })).toContainText('From small')
  expect(model.calls).toHaveLength(5)
})

test('`simulate` fields are filled in from a recorded run', async () => {
  const app = await openEditor()
  const server = await startMockServer(({ json }) => json({ temp: 21 }))
  await app.openPlan({ nodes: [createHttpNode('weather', server)] })
  await app.runForReal()
  await app.expectRun('done')
  await expect(app.locator('.run-list .status-done')).toHaveCount(1)
  await app.openTab('Forecast')
  await app.getButton('Fill in from history').click()
  await expect(app.getByText('Filled in')).toBeVisible()
  expect((await app.downloadNodes())[0].simulate).toMatchObject({
    latency: expect.stringMatching(/s$/),
    output: { body: { temp: 21 } },
  })
})

test('a loop shows the rounds that had started at the timeline cursor', async () => {
  const app = await openEditor()
  await app.clickMenuItem('Library', 'A loop')
  await app.runSimulation('done')
  await expect(app.getNode('polish')).toContainText('round 3/5')
  await app.getButton('Unfold polish').click()
  await expect(app.getNode('polish[2]')).toContainText('Round 3')
  await app.seekTimeline(2000)
  await app.expectNodes({ 'polish[0]': 'done', 'polish[1]': 'running' })
  await expect(app.getNode('polish[2]')).toHaveCount(0)
})
