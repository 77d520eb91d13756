import { createHttpNode } from '../support/mock-server.ts'
import { expect } from './app.ts'
import { test } from './static-host.ts'

const createScript = (id, source, fields = {}) => ({ id, type: 'code', params: { source }, ...fields })

test('on a sub-path under the CSP, an infinite loop delays no call and no other script', async ({
  app,
  startMockServer,
}) => {
  const server = await startMockServer(({ json }) => json(21))
  await app.openPlan({
    nodes: [
      createScript('warm', '1'),
      createScript('endless', 'for (;;);', { depends_on: ['warm'], race_group: 'race' }),
      createHttpNode('fast', server, { depends_on: ['warm'], delay: '100ms', race_group: 'race' }),
      createScript('limited', 'for (;;);', { depends_on: ['warm'], timeout: '300ms' }),
      createScript('double', 'upstream.fast.body * 2', { depends_on: ['fast'] }),
    ],
  })
  await app.runForReal()
  await app.expectNodes({ endless: 'cancelled', fast: 'done', limited: 'failed', double: 'done' })
  await app.selectNode('limited')
  await expect(app.inspector).toContainText('Timed out after 300')
  await app.selectNode('double')
  await expect(app.inspector).toContainText('42')
})

test('the console matches a regex in linear time, and rejects a path that exceeds the step limit', async ({
  app,
  page,
}) => {
  let deep = {}
  for (let depth = 0; depth < 100; depth++) deep = { deep }
  await app.openPlan({ input: { text: `${'a'.repeat(80)}!`, deep }, nodes: [{ id: 'a', tool: 't' }] })
  await app.runSimulation('done')
  await app.openTab('Console')
  const enterExpression = async (expression) => {
    await page.getByLabel('Path or condition').press('ControlOrMeta+a')
    await page.keyboard.type(expression)
  }
  await enterExpression("match($.input.text, '(a+)+')")
  await expect(page.getByRole('region', { name: 'Replay' }).getByRole('tabpanel').locator('pre')).toHaveText('false')
  await enterExpression(`$.input${'..*'.repeat(6)}`)
  await expect(page.getByRole('region', { name: 'Replay' }).getByRole('tabpanel').locator('.callout')).toContainText(
    'exceeds its limit',
  )
})
