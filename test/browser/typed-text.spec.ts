import { createHttpNode } from '../support/mock-server.ts'
import { expect, test } from './app.ts'
import { typeOver } from './keyboard.ts'

/** Runs `pay` in real mode up to a breakpoint. The returned `getParams` serializes its params for an amount. */
async function pauseAtPayment({ app, startMockServer }) {
  const server = await startMockServer(({ json }) => json({}))
  const getParams = (amount) => ({ url: `${server.url}/pay`, method: 'POST', body: { amount } })
  await app.openPlan({
    nodes: [
      createHttpNode('pay', server, { params: getParams(100) }),
      createHttpNode('log', server, { params: { method: 'POST', body: { payment: '{{ $.pay.body }}' } } }),
    ],
  })
  await app.selectNode('pay')
  await app.inspector.getByText('Breakpoints and pin').click()
  await app.inspector.getByRole('checkbox', { name: 'before it' }).check()
  await app.runForReal()
  await app.expectRun('paused')
  return {
    getParams: (amount) => JSON.stringify(getParams(amount)),
    getBodies: () => server.calls.map(({ body }) => JSON.parse(body)),
  }
}

test('invalid params keep the run paused, and typed params survive a reload', async ({
  app,
  page,
  startMockServer,
}) => {
  const { getParams, getBodies } = await pauseAtPayment({ app, startMockServer })
  for (const [text, error] of [
    ['{ "url": ', 'not valid JSON'],
    ['[1]', 'expected an object'],
  ]) {
    await typeOver(app.getField('Edit params'), text)
    await app.selectNode('log')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(page.getByRole('alert')).toContainText(error)
    await expect(app.getField('Edit params')).toHaveValue(text)
    await app.expectRun('paused')
  }
  await typeOver(app.getField('Edit params'), getParams(7))
  await page.reload()
  await app.getButton('Resume').click()
  await app.getButton('Allow and run').click()
  await expect(app.getField('Edit params')).toHaveValue(getParams(7))
  expect(getBodies()).toEqual([])
  await app.getButton('Continue').click()
  await app.expectRun('done')
  expect(getBodies()[0]).toEqual({ amount: 7 })
})
