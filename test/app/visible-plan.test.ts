import { expect, test } from 'vitest'
import { createHttpNode } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'
import { waitUntil } from './support/locator.ts'
import { startMockServer } from './support/mock-server.ts'

const TRACE = JSON.stringify({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: [
            {
              traceId: 'ab'.repeat(16),
              spanId: 'cd'.repeat(8),
              name: 'traced',
              startTimeUnixNano: '1000000000',
              endTimeUnixNano: '2000000000',
            },
          ],
        },
      ],
    },
  ],
})

const createPayment = (server) => ({
  name: 'Payment',
  nodes: [createHttpNode('pay', server, { params: { method: 'POST' } })],
})
const getHistoryRow = (app, name) => app.locator('.run-list').getByRole('button', { name })

async function expectPlanControlsDisabled(app) {
  for (const name of ['Run', 'Choose an input…', 'Undo', 'YAML', 'Add node', 'Tool'])
    await expect(app.getButton(name)).toBeDisabled()
  for (const [menu, items] of [
    ['Export', ['Save plan as a file', 'Copy a link']],
    ['Library', ['Delete this plan']],
  ]) {
    await app.getButton(menu).click()
    for (const name of items) await expect(app.getByRole('menuitem', { name })).toBeDisabled()
    await app.press('Escape')
    await expect(app.getByRole('menu')).toHaveCount(0)
  }
  await app.press('Control+Enter', 'Control+z', 'i', 'n')
  expect(app.workspace.view.state).toMatchObject({ dialog: null, palette: null })
  await expect(app.dialog).toHaveCount(0)
}

test('plan controls are disabled while a trace is shown', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  await app.openText(TRACE, 'trace.json')
  await expect(app.getByRole('main').getByText('Imported trace')).toBeVisible()
  await app.openPlan(createPayment(server))
  await app.title.press('End')
  await app.type('s')
  await app.runForReal()
  await app.expectRun('done')

  await getHistoryRow(app, /traced/).click()
  await expect(app.getByRole('main').getByText('Imported trace')).toBeVisible()
  await expectPlanControlsDisabled(app)
  await app.clickMenuItem('Library', 'Payments')
  await expect(app.title).toHaveValue('Payments')
  await expect(app.getButton('Run')).toBeEnabled()
  await expect(app.locator('.run-list li')).toHaveCount(2)
  expect(server.calls).toHaveLength(1)
})

test('plan controls are disabled while an older run of an edited plan is shown', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  await app.openPlan(createPayment(server))
  await app.runForReal()
  await app.expectRun('done')
  await app.getButton('Tool').click()
  await app.getButton('Show').click()
  await expectPlanControlsDisabled(app)
  await app.getButton('Edit').click()
  await expect(app.locator('[data-node-id]')).toHaveCount(2)
  expect(server.calls).toHaveLength(1)
})

test('a paused run continues only while its plan is on the canvas', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  await app.openPlan(createPayment(server))
  await app.selectNode('pay')
  await app.press('F9')
  await app.runForReal()
  await app.expectRun('paused')

  await app.clickMenuItem('Library', 'New plan')
  await expect(app.locator('[data-run-status]')).toContainText('Payment')
  for (const name of ['Run', 'Step']) await expect(app.getButton(name)).toBeDisabled()
  await expect(app.getButton('Stop')).toBeEnabled()
  await app.press('Control+Enter', 'F10')
  await app.getButton('Show').click()
  await app.expectRun('paused')
  expect(server.calls).toHaveLength(0)
  await app.press('Control+Enter')
  await app.expectRun('done')
  expect(server.calls).toHaveLength(1)
})

test('opening a file while the consent dialog is open cancels the run', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  await app.openPlan(createPayment(server))
  await app.getByRole('radio', { name: 'Real' }).check()
  await app.getButton('Run').click()
  await expect(app.getButton('Allow and run')).toBeVisible()
  await app.openPlan({ name: 'Another', nodes: [{ id: 'a', tool: 't' }] })
  await expect(app.dialog).toHaveCount(0)
  await app.expectRun('idle')
  expect(server.calls).toHaveLength(0)
})

test('the action to export with content applies to the run that it was offered for', async () => {
  const app = await openEditor()
  for (const name of ['Private', 'Public']) {
    await app.openPlan({ name, nodes: [{ id: 'a', tool: 't', simulate: { output: `${name} output` } }] })
    await app.runSimulation('done')
  }
  await app.exportFile('Export run as OTLP')
  await getHistoryRow(app, /Private/).click()
  await expect(app.title).toHaveValue('Private')
  const { text } = await app.captureDownload(() => app.getButton('Save it with them').click())
  expect(text).toContain('Public output')
})

test('seeking back does not pause a live run, Live returns to its end, and Stop cancels every running node', async () => {
  const app = await openEditor()
  const nodes = [
    { id: 'quick', tool: 't', simulate: { latency: '300ms' } },
    { id: 'model', type: 'think', depends_on: ['quick'], params: { prompt: 'x' }, simulate: { latency: '5m' } },
  ]
  await app.openPlan({ nodes })
  await app.getButton('Run').click()
  await app.expectNodes({ model: 'running' })
  await app.seekTimeline(100)
  await app.expectNodes({ quick: 'running', model: 'pending' })
  const getMax = () => Number(app.timeline.getElement().max)
  const previousMax = getMax()
  await waitUntil(() => expect(getMax()).toBeGreaterThan(previousMax))
  await app.getButton('Live').click()
  await app.getButton('Pause').click()
  await app.expectRun('paused')
  await app.getButton('Stop').click()
  await app.expectRun('cancelled')
  await app.expectNodes({ quick: 'done', model: 'cancelled' })
  await expect(app.locator('.status-running')).toHaveCount(0)
})
