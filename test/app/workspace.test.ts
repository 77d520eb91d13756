import { describe, expect, test, vi } from 'vitest'
import { setAtPath } from '../../src/app/editing/draft.ts'
import { renameNode } from '../../src/app/editing/edits.ts'
import { executeCommand } from '../../src/app/state/commands.ts'
import { editPlan } from '../../src/app/state/editing/edit-plan.ts'
import { Autosave } from '../../src/app/state/library/autosave.ts'
import { editRunPlan, openFromLibrary } from '../../src/app/state/library/open-plan.ts'
import { startRun } from '../../src/app/state/runs/run-commands.ts'
import { loadStoredRun, openStoredRun } from '../../src/app/state/runs/run-files.ts'
import { Workspace } from '../../src/app/state/workspace.ts'
import { RunHistory } from '../../src/core/log/history.ts'
import { createStore, createWorkspace, openPlanText, parseDocument } from './support/workspace.ts'

const CHAIN = `name: Chain
nodes:
  - { id: a, tool: t, simulate: { latency: 100ms } }
  - { id: b, tool: t, depends_on: [a], simulate: { latency: 200ms } }
`

const setName = (name) => (draft) => setAtPath(draft, ['name'], name)
const getStatus = (run, id) => run.getNodeState(run.log.findNode(id)).status

async function simulate(workspace) {
  await startRun(workspace, { unattended: true })
  return workspace.run
}

describe('plan sessions', () => {
  test('two open plans have separate drafts, undo histories and breakpoints', () => {
    const workspace = createWorkspace()
    const first = openPlanText(workspace, CHAIN)
    const second = workspace.openPlan('second', parseDocument(CHAIN))
    first.debugSettings.toggleBreakpoint('a', 'before')
    editPlan(workspace, (draft) => renameNode(draft, 'a', 'start'))
    workspace.activatePlan(second)
    editPlan(workspace, setName('Second'))

    expect([first.state.draft.name, second.state.draft.name]).toEqual(['Chain', 'Second'])
    expect(first.debugSettings.getActiveBreakpoints()).toEqual([{ node: 'start', on: 'before' }])
    expect(second.debugSettings.getActiveBreakpoints()).toEqual([])
    first.undo()
    expect([first.state.draft.nodes[0].id, second.state.past.length]).toEqual(['a', 1])
  })

  test('opening a plan disposes the previous session, and the active one cannot be closed', () => {
    const workspace = createWorkspace()
    const first = openPlanText(workspace, CHAIN)
    const second = openPlanText(workspace, CHAIN, 'second')
    expect([first.signal.aborted, second.signal.aborted, workspace.state.plans.length]).toEqual([true, false, 1])
    expect(() => workspace.closePlan(second)).toThrow('Cannot close the active plan "second"')
  })

  test('every open plan is saved, and a conflicting edit from a second tab continues as a copy', async () => {
    const store = createStore()
    const [firstTab, secondTab] = [createWorkspace({ store }), createWorkspace({ store })]
    const editAndSave = (tab, name) => {
      editPlan(tab, setName(name))
      return tab.getExtension(Autosave).waitForPendingWrites()
    }
    const listNames = async () => (await store.listPlans()).map(({ draft }) => draft.name).toSorted()
    openPlanText(firstTab, CHAIN, 'shared')
    firstTab.getExtension(Autosave).start()
    firstTab.openPlan('background', parseDocument(CHAIN.replace('Chain', 'Background')))
    await firstTab.getExtension(Autosave).waitForPendingWrites()
    await openFromLibrary(secondTab, 'shared')
    secondTab.getExtension(Autosave).start()

    await editAndSave(firstTab, 'First')
    await editAndSave(secondTab, 'Second')
    await expect.poll(listNames).toEqual(['Background', 'First', 'Second'])
    expect([firstTab.plan.state.id, secondTab.plan.state.id === 'shared']).toEqual(['shared', false])
  })
})

describe('run sessions', () => {
  test('two open runs have separate cursors', async () => {
    const workspace = createWorkspace()
    openPlanText(workspace, CHAIN)
    const first = await simulate(workspace)
    const history = new RunHistory(await loadStoredRun(workspace, first.id))
    const second = workspace.openRun({ history, layout: {}, draft: null, planId: null })
    workspace.view.setShowing('plan')

    second.seekTime(150)
    expect([getStatus(second, 'a'), getStatus(second, 'b')]).toEqual(['done', 'running'])
    expect([getStatus(first, 'b'), first.state.time, workspace.view.state.showing]).toEqual(['done', 300, 'plan'])
    first.seekEvent(0)
    expect([getStatus(first, 'a'), second.state.time, workspace.view.state.showing]).toEqual(['pending', 150, 'run'])
  })

  test('playback advances to the end and stops, but not in a closed session', async () => {
    const workspace = createWorkspace()
    openPlanText(workspace, CHAIN)
    const run = await simulate(workspace)
    const closedRun = workspace.openRun({ history: run.state.history, layout: {}, draft: null, planId: null })
    workspace.host.setSpeed(10)
    closedRun.togglePlayback()
    workspace.closeRun(closedRun)
    run.togglePlayback()

    expect(run.state).toMatchObject({ playback: 'playing', time: 0 })
    await expect.poll(() => run.state).toMatchObject({ playback: 'still', time: 300, seq: run.state.length })
    expect(closedRun.state.time).toBe(0)
  })

  test('editing the plan of a stored run opens that plan, and keeps the run open for a fork', async () => {
    const workspace = createWorkspace()
    openPlanText(workspace, CHAIN)
    const { id } = await simulate(workspace)
    openPlanText(workspace, 'nodes: [{ id: other, tool: t }]')
    await openStoredRun(workspace, id)
    await editRunPlan(workspace)
    expect([workspace.plan.state.draft.name, workspace.view.state.showing]).toEqual(['Chain', 'plan'])
    expect([workspace.run.id, workspace.run.state.planId]).toEqual([id, workspace.plan.state.id])
  })
})

describe('features', () => {
  const createCommand = (fields) => ({ label: 'Run', isTargetShown: null, perform: vi.fn<() => void>(), ...fields })

  test('a command runs only while it is enabled and its target is shown', async () => {
    const commands = {
      enabled: createCommand(),
      disabled: createCommand({ isEnabled: () => false }),
      hidden: createCommand({ isTargetShown: () => false }),
    }
    const workspace = createWorkspace({ features: [{ commands }] })
    for (const id of Object.keys(commands)) await executeCommand(workspace, id)
    expect(Object.values(commands).map(({ perform }) => perform.mock.calls.length)).toEqual([1, 0, 0])
  })

  test('two features cannot register the same id', () => {
    const feature = { commands: { run: createCommand() } }
    expect(() => new Workspace({}, [feature, feature])).toThrow('Two features register the id "run".')
  })

  test('a service that the entry does not provide is an error that names it', () => {
    expect(() => new Workspace({}).getService('runWorker')).toThrow('The service "runWorker" is not available')
  })
})
