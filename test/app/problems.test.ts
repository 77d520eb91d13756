import { expect, test } from 'vitest'
import { openEditor } from './support/editor.tsx'

test('each kind of validation error has a one-click fix', async () => {
  const app = await openEditor()
  const nodes = [
    { id: 'a', tool: 't', timeout: 5 },
    { id: 'a', tool: 't' },
    { id: 'b', tool: 't', depend_on: ['a'], on_failure: 'contine' },
  ]
  await app.openPlan({ nodes })
  for (const name of ['Use “5s”', 'Use “a_2”', 'Rename it to “depends_on”', 'Use “continue”'])
    await app.locator('.drawer').getByRole('tabpanel').getByRole('button', { name }).click()
  await expect(app.locator('.drawer').getByRole('tabpanel')).toContainText('No problems')
})

test('a cycle and an unknown id are marked, block the run, and are resolved by the suggested fixes', async () => {
  const app = await openEditor()
  const nodes = [
    { id: 'start', tool: 't' },
    { id: 'write', tool: 't', depends_on: ['strat'], params: { advice: '{{ $.review.advice }}' } },
    { id: 'review', tool: 't', depends_on: ['write'] },
    { id: 'publish', tool: 't', params: { text: '{{ $.write }}' } },
  ]
  await app.openPlan({ nodes })
  await expect(app.locator('.drawer').getByRole('tabpanel')).toContainText('write → review → write')
  await app.getButton('Run').click()
  await expect(app.alert).toContainText('nothing was run')
  await app.getButton('Use “start”').click()
  await app.getButton('Turn it into a loop of 3 rounds').click()
  await expect(app.locator('.drawer').getByRole('tabpanel')).toContainText('No problems')
  await app.runSimulation('done')
  await expect(app.getNode('loop')).toContainText('round 3/3')
})

test('while the YAML does not parse, no action uses the last valid graph, and the export contains the typed text', async () => {
  const app = await openEditor()
  await app.runSimulation('degraded')
  await app.getButton('YAML').click()
  await app.getByLabel('The plan as YAML').press('Control+a')
  await app.paste('nodes: [{ id: half')
  await app.openTab('Forecast')
  for (const action of [
    () => app.getButton('Run').click(),
    () => app.getButton('Fork').click(),
    () => app.getButton('Make a forecast').click(),
    () => app.clickMenuItem('Export', 'Copy a link'),
  ]) {
    await action()
    await expect(app.alert).toContainText('The YAML does not parse')
    await app.getButton('Dismiss').click()
  }
  expect(await app.downloadText('plan')).toBe('nodes: [{ id: half')
})
