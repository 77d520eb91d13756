import { expect, test } from './app.ts'

test('a reload shows a run that made its call before the tab had rendered it', async ({
  app,
  page,
  startMockServer,
}) => {
  const server = await startMockServer(() => {})
  await app.openPlan({ nodes: [{ id: 'pay', tool: 'http', params: { url: `${server.url}/pay`, method: 'POST' } }] })
  // The page renders a run only after the run-file module has loaded.
  await page.route('**/assets/run-file-*.js', () => {})
  await page.reload()
  await app.runForReal()
  await expect.poll(() => server.calls.length).toBe(1)
  await app.expectRun('idle')
  await page.unrouteAll({ behavior: 'ignoreErrors' })
  await page.reload()
  await expect(app.getButton('Resume')).toBeVisible()
})
