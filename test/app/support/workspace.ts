import 'fake-indexeddb/auto'
import { randomUUID } from 'node:crypto'
import { expose, wrap } from 'comlink'
import { onTestFinished } from 'vitest'
import { IndexedDbStore } from '../../../src/app/services/storage/indexed-db-store.ts'
import { ForecastWorker } from '../../../src/app/services/workers/forecast-worker.ts'
import { computeBlockPositions } from '../../../src/app/services/workers/layout.ts'
import { PlannerWorker } from '../../../src/app/services/workers/planner-worker.ts'
import { textWorker } from '../../../src/app/services/workers/text-worker.ts'
import { toolsWorker } from '../../../src/app/services/workers/tools-worker.ts'
import { replaceText } from '../../../src/app/state/editing/plan-text.ts'
import { showPlan } from '../../../src/app/state/library/open-plan.ts'
import { Workspace } from '../../../src/app/state/workspace.ts'
import { EntryReader } from '../../../src/formats/entry-reader.ts'
import { TerminableRunWorker } from './run-worker.ts'

export const createStore = () => new IndexedDbStore(randomUUID())

/** Serves `api` in this thread, behind the message protocol that the page's workers use, until `signal` aborts. */
function connectInProcess(api, signal?) {
  const { port1, port2 } = new MessageChannel()
  expose(api, port1)
  port1.unref()
  signal?.addEventListener('abort', () => port1.close())
  return wrap(port2)
}

/**
 * Creates a workspace on the real workers and store, and disposes it after the test. Two workspaces with the same
 * `store` behave like two tabs.
 */
export function createWorkspace({ store = createStore(), features = [] } = {}) {
  const workspace = new Workspace(
    {
      store: () => store,
      layoutEngine: () => async (blocks) => computeBlockPositions(blocks),
      runWorker: () => connectInProcess(new TerminableRunWorker(store, workspace.signal), workspace.signal),
      plannerWorker: () => connectInProcess(new PlannerWorker()),
      forecastWorker: () => connectInProcess(new ForecastWorker(store)),
      textWorker: () => connectInProcess(textWorker),
      toolsWorker: () => connectInProcess(toolsWorker),
      fileReaderFactory: () => () => ({ reader: new EntryReader() }),
    },
    features,
  )
  onTestFinished(() => {
    workspace.dispose()
    localStorage.clear()
    sessionStorage.clear()
  })
  return workspace
}

export const parseDocument = (text) => replaceText({ draft: {} }, text)

/** Opens the plan `text` in place of the active one, and returns its session. */
export function openPlanText(workspace, text, id = randomUUID()) {
  showPlan(workspace, id, parseDocument(text))
  return workspace.plan
}
