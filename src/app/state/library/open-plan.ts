import type { Message } from '../../../plan/messages/message.ts'
import { isError } from '../../../plan/problem.ts'
import { jsonEquals, type JsonObject } from '../../../plan/values/json.ts'
import type { StoredPlan } from '../../../project/records.ts'
import { omitLayout, type Draft } from '../../editing/draft.ts'
import type { Layout } from '../../editing/edits.ts'
import { generateId } from '../../services/generate-id.ts'
import { listHostedRunIds } from '../../services/storage/run-locks.ts'
import { t, translateMessage } from '../../ui/i18n/translate.ts'
import { checkDraftAsync } from '../check-draft.ts'
import { resolveLayout } from '../compute-layout.ts'
import type { PlanDocument } from '../plan-document.ts'
import { closeRun } from '../runs/active-run.ts'
import { isRunOfActivePlan } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { Autosave } from './autosave.ts'
import { getExampleDocument } from './example-drafts.ts'
import { removeTurnsFromDocument } from './plan-export.ts'

interface ShowOptions {
  /** Whether the active run stays open. A run that this tab hosts always does. */
  keepsRun?: boolean
}

/** Opens `document` in place of the active plan. */
export function showPlan(
  workspace: Workspace,
  id: string,
  document: PlanDocument,
  { keepsRun }: ShowOptions = {},
): void {
  const { plan: previous, host, view } = workspace
  previous.flushUnparsedText()
  const plan = workspace.openPlan(id, document)
  workspace.activatePlan(plan)
  workspace.closePlan(previous)
  if (keepsRun || host.state.isHosting) view.reset('plan')
  else closeRun(workspace)
  view.setMode('simulated')
  if (plan.state.checked.problems.some(isError)) view.setDrawer('problems')
}

/** Returns the document of a stored plan, after checking it to fill the compile cache. */
export async function loadRecord({ draft, text, textIs, autoLayout, fileStem }: StoredPlan): Promise<PlanDocument> {
  const document = removeTurnsFromDocument({ draft, text, textIs, autoLayout, fileStem })
  await checkDraftAsync(omitLayout(document.draft))
  return document
}

/** Returns this tab's in-memory version of the plan `id`, which may be newer than the stored one. */
function getNewerDocument(workspace: Workspace, id: string): PlanDocument | undefined {
  return workspace.saveStatus.isFilePlan(id)
    ? workspace.saveStatus.state.filePlan!.document
    : workspace.getExtension(Autosave).getPendingDocument(id)
}

export async function openStoredPlan(workspace: Workspace, plan: StoredPlan, options?: ShowOptions): Promise<void> {
  const document = await loadRecord(plan)
  const newerDocument = getNewerDocument(workspace, plan.id)
  if (!newerDocument) workspace.getExtension(Autosave).markSaved(plan.id, plan.revision, document, plan.file)
  showPlan(workspace, plan.id, newerDocument ?? document, options)
}

/**
 * Opens the plan `id` from the database, because the cached list may predate the last save. Returns whether the plan
 * exists.
 */
export async function openFromLibrary(workspace: Workspace, id: string, options?: ShowOptions): Promise<boolean> {
  await workspace.getExtension(Autosave).waitForPendingWrites()
  const plan = await workspace.getService('store').getPlan(id)
  const planState = workspace.plan.state
  const isCurrent =
    getNewerDocument(workspace, id) ||
    (jsonEquals(plan?.draft, planState.draft) && plan?.text === planState.document.text)
  // An already open plan keeps its undo history, unless another tab has changed it.
  if (planState.id === id && isCurrent) workspace.view.setShowing('plan')
  else if (plan) await openStoredPlan(workspace, plan, options)
  return plan !== undefined
}

interface DraftOrigin extends ShowOptions {
  changes?: readonly Message[]
  /** The text that the draft was parsed from. */
  text?: string
  positions?: Layout
  fileStem?: string | undefined
}

/** Opens `draft` as a new plan in the library. The previous plan stays in the library. */
export async function openDraft(
  workspace: Workspace,
  draft: Draft,
  { changes = [], text = '', positions, fileStem, keepsRun }: DraftOrigin = {},
): Promise<void> {
  const { graph } = await workspace.tasks.runWithProgress(t('files.checking'), (job) =>
    checkDraftAsync(omitLayout(draft), job),
  )
  const autoLayout = positions ?? (await resolveLayout(workspace, draft, graph))
  showPlan(workspace, generateId(), removeTurnsFromDocument({ draft, text, textIs: 'behind', autoLayout, fileStem }), {
    keepsRun,
  })
  if (changes.length)
    workspace.notices.show({
      severity: 'info',
      title: t('files.aliasesNormalized'),
      lines: changes.map(translateMessage),
    })
}

/** Opens the example with the source `text`. It is not stored until it is edited. */
export function openExample(workspace: Workspace, text: string, id: string = generateId()): void {
  openUnsavedPlan(workspace, id, getExampleDocument(text))
}

function openUnsavedPlan(workspace: Workspace, id: string, document: PlanDocument): void {
  workspace.getExtension(Autosave).markSaved(id, 0, document)
  showPlan(workspace, id, document)
}

export async function deletePlan(workspace: Workspace): Promise<void> {
  const { id, document } = workspace.plan.state
  const [hostedRunIds, runs] = [await listHostedRunIds(), await workspace.getService('store').listRuns()]
  if (runs.some((run) => run.planId === id && hostedRunIds.has(run.id))) throw new Error(t('library.runInProgress'))
  workspace.getExtension(Autosave).queueWrite(id, null)
  await workspace.getExtension(Autosave).waitForPendingWrites()
  await workspace.library.refresh()
  const [next] = workspace.library.state.plans
  if (next) await openStoredPlan(workspace, next)
  else
    openUnsavedPlan(workspace, generateId(), { text: 'nodes: []', draft: { version: 1, nodes: [] }, textIs: 'current' })
  workspace.notices.show({
    severity: 'info',
    title: t('library.planDeleted'),
    action: { label: t('common.undo'), run: () => showPlan(workspace, id, { ...document }) },
  })
}

/** Shows the plan of the active run for editing. A run from elsewhere brings its own plan, and stays open for a fork. */
export async function editRunPlan(workspace: Workspace): Promise<void> {
  const run = workspace.run!
  const { planId, layout, draft } = run.state
  if (isRunOfActivePlan(workspace)) return workspace.view.setShowing('plan')
  const options = { keepsRun: true }
  const isInLibrary = planId !== null && (await openFromLibrary(workspace, planId, options))
  if (!isInLibrary) await openDraft(workspace, run.log.header.plan as JsonObject, { ...options, positions: layout })
  run.attachPlan(workspace.plan.state.id, isInLibrary ? draft : workspace.plan.state.draft)
}
