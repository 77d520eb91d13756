import { createContext, useContext, useSyncExternalStore, type ReactNode } from 'react'
import type { NodeState } from '../../core/log/node-state.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { StoredDebugSettings } from '../../project/records.ts'
import type { EditTarget, PendingEdit } from './pending-edits.ts'
import type { PlanSession, PlanState } from './plan-session.ts'
import { NOT_STARTED, type OpenRun, type RunSession, type RunSessionState } from './run-session.ts'
import type { SettingsState } from './settings.ts'
import type { Store } from './store.ts'
import type { ViewState } from './view.ts'
import type { Workspace } from './workspace.ts'

import { useShallow } from 'zustand/react/shallow'

export { useShallow }

const WorkspaceContext = createContext<Workspace | null>(null)
const PlanContext = createContext<PlanSession | null>(null)
const RunContext = createContext<RunSession | null>(null)

const subscribeToNothing = (): (() => void) => () => {}

/** Provides `workspace` and its active sessions to `children`. */
export function WorkspaceProvider({ workspace, children }: { workspace: Workspace; children: ReactNode }): ReactNode {
  const { plan, run } = useStoreState(workspace, (state) => state)
  return (
    <WorkspaceContext value={workspace}>
      <PlanContext value={plan}>
        <RunContext value={run}>{children}</RunContext>
      </PlanContext>
    </WorkspaceContext>
  )
}

/** Subscribes to `store`. `select` must return a stable value: wrap it in `useShallow` if it builds one. */
export function useStoreState<State extends object, Slice>(
  store: Store<State>,
  select: (state: State) => Slice,
): Slice {
  return useSyncExternalStore(store.subscribe, () => select(store.state))
}

export function useWorkspace(): Workspace {
  return useContext(WorkspaceContext)!
}

/** Subscribes to a value derived from several stores. `select` runs on every playback frame, so it must be cheap. */
export function useDerivedState<Slice>(select: (workspace: Workspace) => Slice): Slice {
  const workspace = useWorkspace()
  return useSyncExternalStore(workspace.subscribeToAll, () => select(workspace))
}

export function useView<Slice>(select: (state: ViewState) => Slice): Slice {
  return useStoreState(useWorkspace().view, select)
}

export function useSettings<Slice>(select: (state: SettingsState) => Slice): Slice {
  return useStoreState(useWorkspace().settings, select)
}

export function usePlanSession(): PlanSession {
  return useContext(PlanContext)!
}

export function usePlan<Slice>(select: (state: PlanState) => Slice): Slice {
  return useStoreState(usePlanSession(), select)
}

export function useDebugSettings<Slice>(select: (state: StoredDebugSettings) => Slice): Slice {
  return useStoreState(usePlanSession().debugSettings, select)
}

export function usePendingEdit(target: EditTarget): PendingEdit | undefined {
  const { pendingEdits } = useWorkspace()
  return useStoreState(pendingEdits, () => pendingEdits.get(target))
}

export function useRunSession(): RunSession | null {
  return useContext(RunContext)
}

/** Subscribes to the run session. Only for components that are rendered while there is one. */
export function useRun<Slice>(select: (state: RunSessionState) => Slice): Slice {
  return useStoreState(useRunSession()!, select)
}

/** Like `useRun`, but returns undefined if there is no run session. */
export function useOptionalRun<Slice>(select: (state: RunSessionState) => Slice): Slice | undefined {
  const run = useRunSession()
  return useSyncExternalStore(run?.subscribe ?? subscribeToNothing, () => (run ? select(run.state) : undefined))
}

/** Returns the state of `node` at the cursor. */
export function useNodeState(node: RunNode | null | undefined): NodeState {
  const run = useRunSession()
  return useOptionalRun(() => run!.getNodeState(node)) ?? NOT_STARTED
}

/** Returns the run if the canvas shows it. The result does not change when the cursor moves. */
export function useShownRun(): OpenRun | null {
  const isShown = useView(({ showing }) => showing === 'run')
  const run = useOptionalRun(useShallow(({ history, layout, draft, planId }) => ({ history, layout, draft, planId })))
  return (isShown && run) || null
}
