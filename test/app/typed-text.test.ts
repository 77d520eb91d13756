import { expect, test } from 'vitest'
import { createHttpNode, createMockNode } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'
import { waitUntil } from './support/locator.ts'
import { startMockServer } from './support/mock-server.ts'

/** Runs `pay` in real mode up to a breakpoint. The returned `getParams` serializes its params for an amount. */
async function pauseAtPayment(app, breakpointLabel = 'before it') {
  const server = await startMockServer()
  const getParams = (amount) => ({ url: `${server.url}/pay`, method: 'POST', body: { amount } })
  await app.openPlan({
    nodes: [
      createHttpNode('pay', server, { params: getParams(100) }),
      createHttpNode('log', server, { params: { method: 'POST', body: { payment: '{{ $.pay.body }}' } } }),
    ],
  })
  await app.selectNode('pay')
  await app.inspector.getByText('Breakpoints and pin').click()
  await app.inspector.getByRole('checkbox', { name: breakpointLabel }).check()
  await app.runForReal()
  await app.expectRun('paused')
  return {
    getParams: (amount) => JSON.stringify(getParams(amount)),
    getBodies: () => server.calls.map(({ body }) => JSON.parse(body)),
  }
}

const CONTINUATIONS = {
  Continue: (app) => app.getButton('Continue').click(),
  'Ctrl+Enter': (app) => app.press('Control+Enter'),
  F10: (app) => app.press('F10'),
  'Run to here on another node': async (app) => {
    await app.selectNode('log')
    await app.press('Shift+F10')
  },
}

for (const [name, continueRun] of Object.entries(CONTINUATIONS))
  test(`${name} sends the params that are typed at a breakpoint`, async () => {
    const app = await openEditor()
    const { getParams, getBodies } = await pauseAtPayment(app)
    await app.getField('Edit params').typeOver(getParams(5))
    await continueRun(app)
    await app.expectNodes({ pay: 'done' })
    expect(getBodies()[0]).toEqual({ amount: 5 })
  })

for (const label of ['Edit output', 'Output to pin'])
  test(`Continue uses the text in "${label}", and the call is not sent`, async () => {
    const app = await openEditor()
    const { getBodies } = await pauseAtPayment(app)
    await app.getField(label).typeOver('{"body": "typed"}')
    await app.getButton('Continue').click()
    await app.expectRun('done')
    expect(getBodies()).toEqual([{ payment: 'typed' }])
  })

test('params that are typed after the call are sent by Retry, and never by Continue', async () => {
  const app = await openEditor()
  const { getParams, getBodies } = await pauseAtPayment(app, 'on its result')
  await app.getField('Edit params').typeOver(getParams(5))
  await app.getButton('Continue').click()
  await expect(app.alert).toContainText('Press Retry')
  expect(getBodies()).toEqual([{ amount: 100 }])
  await app.getButton('Retry').click()
  await expect(app.alert).toBeHidden()
  await app.getButton('Run').click()
  await waitUntil(() => expect(getBodies()).toEqual([{ amount: 100 }, { amount: 5 }]))
})

test('Ctrl+Enter runs with the id and the pin that are still being typed', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('a'), createMockNode('b', { params: { got: '{{ $.a }}' } })] })
  await app.setSpeed('Max')
  await app.selectNode('a')
  await app.inspector.getByText('Breakpoints and pin').click()
  await app.getField('Output to pin').typeOver('"pinned"')
  await app.getField('Id').typeOver('first')
  await app.press('Control+Enter')
  await app.expectNodes({ first: 'done', b: 'done' })
  await app.selectNode('b')
  await expect(app.inspector).toContainText('got"pinned"')
})

test('invalid text in a field survives Escape, another selection and a reload, and blocks Run', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('a', { params: { list: [1] } }), createMockNode('b')] })
  await app.setSpeed('Max')
  await app.selectNode('a')
  const texts = { Id: 'not an id', list: '[1, 2' }
  for (const [label, text] of Object.entries({ ...texts, 'Add a param': 'extra' })) {
    await app.getField(label).typeOver(text)
    await app.press('Escape')
  }
  await app.selectNode('b')
  await expect(app.getField('Id')).toHaveValue('b')
  await app.reload()
  for (const [label, text] of Object.entries(texts)) {
    await app.getButton('Run').click()
    await expect(app.alert).toContainText(`“${label}” of “a”`)
    await expect(app.getField(label)).toHaveValue(text)
    await expect(app.getField('Add a param')).toHaveValue('extra')
    await app.getButton('Discard the text').click()
  }
  await app.runSimulation('done')
})
