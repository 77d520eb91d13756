import { createHttpNode, createMockNode, listPaths } from '../support/mock-server.ts'
import { expect, test } from './app.ts'

async function setBreakpoint(app, id, label) {
  await app.selectNode(id)
  await app.inspector.getByText('Breakpoints and pin').click()
  await app.inspector.getByRole('checkbox', { name: label }).check()
}

test('a breakpoint pauses before a real call, and the edit of its params is marked in the replay', async ({
  app,
  page,
  startMockServer,
}) => {
  const server = await startMockServer(({ json }) => json({}))
  await app.openPlan({
    nodes: [
      createHttpNode('first', server),
      createHttpNode('second', server, { depends_on: ['first'], timeout: '400ms' }),
    ],
  })
  await setBreakpoint(app, 'second', 'before it')
  await app.runForReal()
  await app.expectRun('paused')
  await expect(app.getNode('second')).toContainText('At a breakpoint')
  await app.getField('Edit params').fill('{ "url": ')
  await app.getButton('Set params').click()
  await expect(app.inspector).toContainText('not valid JSON')
  await app.getField('Edit params').fill(JSON.stringify({ url: `${server.url}/edited` }))
  await app.getButton('Set params').click()
  await expect(app.getNode('second')).toContainText('by hand: params')
  expect(listPaths(server)).toEqual(['/first'])
  await app.getButton('Continue').click()
  await app.expectRun('done')
  expect(listPaths(server)).toEqual(['/first', '/edited'])
  await page.reload()
  await expect(app.getNode('second')).toContainText('by hand: params')
  await expect(page.getByRole('button', { name: 'Breakpoint on second' })).toHaveAttribute('aria-pressed', 'true')
})

test('the broken example is fixed in a fork that reuses successful results, and is compared with the original', async ({
  app,
  page,
}) => {
  await app.clickMenuItem('Library', 'A broken plan')
  await app.runSimulation('failed')
  await app.selectNode('chart')
  await expect(app.inspector).toContainText('revenue')
  await app.openTab('Settings')
  const typo = app.inspector.locator('input[value*="revenu "]')
  await typo.fill((await typo.inputValue()).replace('revenu ', 'revenue '))
  await app.getButton('Fork').click()
  await expect(page.getByRole('dialog')).toContainText('chart, report, send')
  await app.getButton('Start the fork').click()
  await app.expectRun('done')
  await expect(app.getNode('totals')).toContainText('reused')
  await expect(page.locator('.run-list .fork')).toHaveCount(1)

  await app.getButton('Compare').click()
  await expect(page.getByRole('dialog')).toContainText('First difference: chart')
  await expect(page.getByRole('region', { name: 'chart in the other run' })).toContainText('$.totals.revenu')
})

test('a forecast shows rates and a heat map, compares a variant, and opens a failing sample', async ({ app, page }) => {
  await app.openPlan({
    nodes: [
      createMockNode('coin', { simulate: { fail_rate: 0.5 } }),
      createMockNode('after', { depends_on: ['coin'] }),
    ],
  })
  await app.selectNode('coin')
  await app.openTab('Forecast')
  await page.getByLabel('Compare with').selectOption('5 attempts for coin')
  await app.getButton('Make a forecast').click()
  const getSuccessRate = async (row) =>
    Number.parseFloat(await page.getByRole('row', { name: row }).getByRole('cell').first().textContent())
  expect(Math.abs((await getSuccessRate(/This plan/)) - 50)).toBeLessThan(4)
  expect(Math.abs((await getSuccessRate(/5 attempts/)) - 96.9)).toBeLessThan(2)
  await page.getByLabel('Heat map').selectOption('failure_rate')
  await expect(app.getNode('coin')).toContainText(/fails (4|5)\d/)
  await page
    .getByRole('row', { name: /This plan/ })
    .getByRole('button', { name: 'failing' })
    .click()
  await app.expectRun('failed')
  await app.expectNodes({ coin: 'failed', after: 'skipped' })
})
