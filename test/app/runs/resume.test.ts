import { expect, test } from 'vitest'
import { createMockNode } from '../../support/mock-server.ts'
import { getBreakpointButton, setBreakpoint } from '../support/debug-actions.ts'
import { openEditor } from '../support/editor.tsx'
import { waitUntil } from '../support/locator.ts'
import { startMockServer } from '../support/mock-server.ts'
import { startLocalServer } from '../support/page-server.ts'

async function pauseBeforePost(app, { url }) {
  await app.openPlan({ nodes: [{ id: 'pay', tool: 'http', params: { url: `${url}/pay`, method: 'POST' } }] })
  await app.getButton('Breakpoint on pay').click()
  await app.runForReal()
  await expect(app.getNode('pay')).toContainText('At a breakpoint')
}

test('a real run stays paused if its server has stopped', async () => {
  const { url, close, closed } = await startLocalServer()
  const app = await openEditor({ url })
  await pauseBeforePost(app, await startMockServer())
  close()
  await closed
  await app.inspector.getByRole('button', { name: 'Continue' }).click()
  await expect(app.getByText('The run was not continued')).toBeVisible()
  await app.expectRun('paused')
})

test('the mode switch shows Real while Run would continue a real run', async () => {
  const app = await openEditor()
  await pauseBeforePost(app, await startMockServer())
  await app.reload()
  await app.getButton('Resume').click()
  await app.getButton('Allow and run').click()
  await expect(app.getByRole('radio', { name: 'Real' })).toBeChecked()
  await expect(app.getByRole('radio', { name: 'Simulated' })).toBeDisabled()
})

test('after a reload, Resume pauses at the same breakpoint', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('a'), createMockNode('b', { depends_on: ['a'] })] })
  await setBreakpoint(app, 'b', 'before it')
  await app.runSimulation('paused')
  await waitUntil(async () => expect((await app.workspace.getService('store').listRuns())[0]?.status).toBe('paused'))
  await app.reload()
  await expect(app.getNode('b')).toContainText('At a breakpoint')
  await app.getButton('Resume').click()
  await app.getButton('Skip').click()
  await app.expectNodes({ a: 'done', b: 'skipped' })
})

test('a reload keeps an unedited example, and its run resumes from a breakpoint', async () => {
  const app = await openEditor()
  await app.clickMenuItem('Library', 'broken')
  await app.reload()
  await app.selectNode('chart')
  await getBreakpointButton(app, 'chart').click()
  await app.runSimulation('paused')
  await app.reload()
  await expect(getBreakpointButton(app, 'chart')).toHaveAttribute('aria-pressed', 'true')
  await app.setSpeed('Max')
  await app.getButton('Resume').click()
  await app.getButton('Continue').click()
  await app.expectRun('failed')
})
