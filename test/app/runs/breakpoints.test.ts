import { expect, test } from 'vitest'
import { createMockNode } from '../../support/mock-server.ts'
import { setBreakpoint } from '../support/debug-actions.ts'
import { openEditor } from '../support/editor.tsx'

test('a failure breakpoint pauses before the fallback and allows a retry, and a result can be replaced', async () => {
  const app = await openEditor()
  const flaky = createMockNode('flaky', { fallback: { value: 'spare' }, simulate: { attempts: [{ error: 'boom' }] } })
  await app.openPlan({ nodes: [flaky, createMockNode('next', { params: { got: '{{ $.flaky }}' } })] })
  await setBreakpoint(app, 'flaky', 'on failure')
  await app.inspector.getByRole('checkbox', { name: 'on its result' }).check()
  await app.runSimulation('paused')
  await expect(app.inspector).toContainText('boom')
  await app.getButton('Retry').click()
  await app.getButton('Run').click()
  await expect(app.getNode('flaky')).toContainText('on its result')
  await app.getField('Edit output').fill('"mine"')
  await app.getButton('Use this output').click()
  await app.getButton('Run').click()
  await app.expectRun('done')
  await app.selectNode('next')
  await expect(app.inspector).toContainText('got"mine"')
  await expect(app.inspector.getByRole('list', { name: 'Where the values came from' })).toHaveText('got ← $.flaky')
})

test('run to here, step, skip and forced failure each take effect', async () => {
  const app = await openEditor()
  await app.openPlan({
    nodes: [
      createMockNode('a'),
      createMockNode('b', { depends_on: ['a'] }),
      createMockNode('c', { depends_on: ['b'] }),
      createMockNode('d', { soft_depends_on: ['c'] }),
    ],
  })
  await app.setSpeed('Max')
  await app.selectNode('b')
  await app.getButton('Run to here').click()
  await app.expectRun('paused')
  await app.expectNodes({ a: 'done', b: 'pending' })
  for (const id of ['c', 'd']) {
    await app.getButton(`Breakpoint on ${id}`).click()
  }
  await app.getButton('Step').click()
  await app.expectNodes({ b: 'done', c: 'pending' })
  await app.getButton('Run').click()
  await app.getButton('Skip').click()
  await app.expectNodes({ c: 'skipped' })
  await app.getButton('Run').click()
  await expect(app.getNode('d')).toContainText('At a breakpoint')
  await app.getButton('Make it fail').click()
  await app.expectRun('failed')
})

test('a conditional breakpoint pauses at the matching item, and the console evaluates `$.item` there', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('each', { for_each: ['x', 'y', 'z'] })] })
  await setBreakpoint(app, 'each', 'before it')
  await app.getField('Stop only if').fill('$.index == 1')
  await app.runSimulation('paused')
  await expect(app.getNode('each[1]')).toContainText('At a breakpoint')
  await app.openTab('Console')
  await app.getByLabel('Path or condition').fill('$.item')
  await expect(app.getByRole('region', { name: 'Replay' }).getByRole('tabpanel').locator('pre')).toHaveText('y')
})

test('the Gantt chart shows the actual duration of a call in flight at a breakpoint, and marks the pause', async () => {
  const app = await openEditor()
  const createTimedNode = (id, latency, fields) => createMockNode(id, { simulate: { latency }, ...fields })
  await app.openPlan({
    nodes: [
      createTimedNode('slow', '6s'),
      createTimedNode('quick', '1s'),
      createTimedNode('next', '2s', { depends_on: ['quick'] }),
    ],
  })
  await setBreakpoint(app, 'next', 'before it')
  await app.runSimulation('paused')
  const gantt = app.getByRole('group', { name: 'Gantt' })
  await expect(gantt.locator('.list-row').filter({ hasText: 'slow' }).locator('.gantt-time')).toHaveText('6 s')
  await app.getButton('Continue').click()
  await app.expectRun('done')
  await expect(gantt.getByRole('img', { name: 'Paused at 1 s. Calls in flight ran for another 5 s.' })).toBeVisible()
})
