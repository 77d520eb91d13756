import AxeBuilder from '@axe-core/playwright'
import { expect, test } from './app.ts'

test('the default example shows a race, a retry, a fallback and a failure, and the timeline seeks through them', async ({
  app,
  page,
  siteUrl,
}) => {
  const externalUrls = []
  page.on(
    'request',
    (request) => request.url().startsWith(new URL('/', siteUrl).href) || externalUrls.push(request.url()),
  )
  for (const id of ['web', 'tickets', 'answer']) await expect(app.getNode(id)).toBeInViewport({ ratio: 0.99 })
  await expect(page.getByRole('dialog')).toHaveCount(0)

  await app.getButton('Run').click()
  await expect(app.getNode('weather')).toContainText(/Retry [23]\/3/)
  await app.setSpeed('Max')
  await app.expectRun('degraded')
  expect(page.workers().map((worker) => worker.url())).toContainEqual(expect.stringContaining('run.worker'))
  await expect(page.locator('[data-run-status]')).toContainText('Simulated')
  await expect(app.getNode('notes')).toContainText('won the race')
  await expect(app.getNode('web')).toContainText('lost the race to notes')
  await expect(app.getNode('crowds')).toContainText('Fallback')
  await expect(app.getNode('tickets')).toContainText('403 Forbidden')
  await expect(app.getNode('remind')).toContainText('because tickets failed')
  await expect(app.getEdge('tickets', 'book').locator('.broken')).toHaveCount(1)

  await app.seekTimeline(1000)
  await app.expectNodes({ web: 'running', notes: 'running', book: 'pending' })
  await app.expectRun('running')
  await expect(app.getNode('weather')).toContainText('Retry 2/3')
  await app.getButton('Next event').click()
  await app.expectNodes({ notes: 'done', web: 'running' })
  await app.getButton('Next event').click()
  await app.expectNodes({ web: 'cancelled' })
  await app.setSpeed('10×')
  await app.getButton('Play').click()
  await app.expectRun('degraded')

  await app.getNode('remind').getByRole('button', { name: 'because' }).click()
  await expect(app.inspector).toContainText('403 Forbidden: key expired')
  expect(externalUrls).toEqual([])
})

test('the Gantt chart shows three attempts and the backoff between them, with no gap', async ({ app, page }) => {
  await app.runSimulation('degraded')
  const spans = page.locator('.gantt .list-row', { hasText: 'weather' }).locator('.span')
  await expect(spans).toHaveCount(5)
  const boxes = await Promise.all((await spans.all()).map((span) => span.boundingBox()))
  for (const [index, box] of boxes.slice(1).entries()) expect(box.x).toBeCloseTo(boxes[index].x + boxes[index].width, 0)
})

for (const colorScheme of ['light', 'dark']) {
  test(`axe reports no serious violation in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow()
    const listSeriousViolations = async () => {
      // The page has no frames, so the legacy mode is complete. The default one opens another page for each analysis.
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ resultTypes: ['violations'] })
        .analyze()
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    }
    await page.emulateMedia({ colorScheme })
    await app.selectNode('weather')
    expect(await listSeriousViolations()).toEqual([])
    await app.runSimulation('degraded')
    expect(await listSeriousViolations()).toEqual([])

    for (const dialog of ['Fork', 'Try it alone', 'Choose an input…', 'Settings', 'Commands']) {
      await app.getButton(dialog).click()
      await expect(page.getByRole('dialog')).toBeVisible()
      expect(await listSeriousViolations(), dialog).toEqual([])
      await page.keyboard.press('Escape')
    }
    await page.getByRole('button', { name: 'Breakpoint on weather' }).click()
    await app.runSimulation('paused')
    expect(await listSeriousViolations(), 'breakpoint').toEqual([])
    await app.getButton('Stop').click()
    await app.getButton('Compare').click()
    await expect(page.getByRole('dialog')).toContainText('crowds')
    expect(await listSeriousViolations(), 'comparison').toEqual([])
    await page.keyboard.press('Escape')

    await app.getButton('YAML').click()
    await app.openTab('Forecast')
    await app.getButton('Make a forecast').click()
    await expect(app.getButton('slowest')).toBeVisible()
    expect(await listSeriousViolations(), 'YAML and forecast').toEqual([])
    await page.getByRole('radio', { name: 'Real' }).check()
    await app.getButton('Run').click()
    await expect(page.getByRole('dialog')).toContainText('cannot run for real')
    expect(await listSeriousViolations(), 'consent').toEqual([])
  })
}
