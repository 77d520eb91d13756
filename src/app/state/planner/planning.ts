import { proxy } from 'comlink'
import { checkPlan } from '../../../plan/check.ts'
import type { JsonObject } from '../../../plan/values/json.ts'
import type { PlanMode, Turn } from '../../../planner/request.ts'
import { getChildNodes, isEqualIgnoringLayout, omitLayout, toIdList, type Draft } from '../../editing/draft.ts'
import type { PlannedDraft, PlanningUpdate } from '../../services/workers/planner-worker.ts'
import type { WorkerConfig } from '../../services/workers/worker-config.ts'
import { t, translateError } from '../../ui/i18n/translate.ts'
import { computeLayout } from '../compute-layout.ts'
import { editPlan, reportIfTextInvalid, undoEdit } from '../editing/edit-plan.ts'
import { openDraft } from '../library/open-plan.ts'
import { getRunSetup } from '../runs/run-setup.ts'
import { Store } from '../store.ts'
import { isPlanShown, reportIfPlanHidden } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { Conversation } from './conversation.ts'
import type { PlanningProgress, PlanningState } from './planning-state.ts'
import { TranslatableError } from '../../../plan/messages/translatable-error.ts'

/** Turns prompts into plans and revisions. */
export class Planning extends Store<PlanningState> {
  private readonly conversation: Conversation
  private isCancelled = false

  constructor(private readonly workspace: Workspace) {
    super({ busy: false, progress: null, review: null })
    this.conversation = new Conversation(workspace)
    // Any other edit accepts the revision. Opening another plan clears `progress`.
    workspace.subscribeToAll(() => {
      const { id, draft } = workspace.plan.state
      const { review, progress, busy } = this.state
      if (review && review.draft !== draft) this.acceptRevision()
      if (!busy && progress?.result && progress.result.planId !== id) this.setState({ progress: null })
    })
  }

  /**
   * Creates or revises a plan from `prompt`, and returns whether it succeeded. The active plan is unchanged until
   * planning succeeds.
   */
  async planFromPrompt(
    prompt: string,
    mode: PlanMode | undefined,
    config: WorkerConfig = getRunSetup(this.workspace),
  ): Promise<boolean> {
    const { workspace, conversation } = this
    if (this.state.busy) return false
    if (mode === 'revise' && (reportIfPlanHidden(workspace) || reportIfTextInvalid(workspace))) return false
    const before = workspace.plan.state.draft
    const current = isPlanShown(workspace) && getChildNodes(before).length > 0 ? before : undefined
    let isListening = true
    this.isCancelled = false
    workspace.notices.clear()
    this.setState({ busy: true, review: null, progress: { mode: null, steps: [], characters: 0 } })
    try {
      const history = conversation.getHistory()
      const onUpdate = proxy((update: PlanningUpdate) => void (isListening && this.handleUpdate(update, before)))
      const response = await workspace
        .getService('plannerWorker')
        .plan({ prompt, mode, current, history }, config, onUpdate)
        .finally(() => (isListening = false))
      if ('error' in response) throw new TranslatableError(response.error)
      const { draft, ...result } = response
      if (result.diff) await this.applyRevision(before, draft, result.diff)
      else {
        await openDraft(workspace, draft, { changes: result.changes })
        if (result.input.earlier) workspace.plan.debugSettings.setEarlierTurns(result.input.earlier)
      }
      const planId = workspace.plan.state.id
      conversation.addTurn(history, prompt, planId)
      this.updateProgress({ mode: result.mode, steps: result.steps, result: { ...result, planId } })
      return true
    } catch (error) {
      const retryWithRules =
        config.model && ((): void => void this.planFromPrompt(prompt, mode, { ...config, model: undefined }))
      if (this.isCancelled) this.setState({ progress: null })
      else this.updateProgress({ error: translateError(error), retryWithRules })
      return false
    } finally {
      workspace.view.closePreview()
      this.setState({ busy: false })
    }
  }

  cancelPlanning(): void {
    this.isCancelled = true
    void this.workspace.getService('plannerWorker').cancel()
  }

  acceptRevision(): void {
    this.setState({ review: null })
  }

  undoRevision(): void {
    undoEdit(this.workspace)
    this.conversation.dropLastTurn()
    this.dismissProgress()
    this.workspace.view.fitViewport()
  }

  /** Hides the progress panel, and accepts any revision under review. */
  dismissProgress(): void {
    this.setState({ progress: null, review: null })
  }

  getConversationHistory(): readonly Turn[] {
    return this.conversation.getHistory()
  }

  clearConversation(): void {
    this.conversation.clear()
  }

  private updateProgress(changes: Partial<PlanningProgress>): void {
    const { progress } = this.state
    this.setState({ progress: progress && { ...progress, ...changes } })
  }

  private handleUpdate(update: PlanningUpdate, before: Draft): void {
    const { mode, steps = [] } = this.state.progress ?? {}
    if ('nodes' in update) showPreview(this.workspace, update.nodes, mode === 'revise' ? before : { nodes: [] })
    else this.updateProgress('step' in update ? { steps: [...steps, update.step] } : update)
  }

  /** Applies `revised` as one edit, and flags its added and changed nodes for review. */
  private async applyRevision(before: Draft, revised: Draft, diff: NonNullable<PlannedDraft['diff']>): Promise<void> {
    const { workspace } = this
    const isAutoArranged = before.layout === undefined
    const autoLayout = isAutoArranged ? await computeLayout(workspace, checkPlan(revised).graph) : undefined
    const next = isAutoArranged ? omitLayout(revised) : revised
    const isUnedited = isEqualIgnoringLayout(before, workspace.plan.state.draft)
    if (!isUnedited || !editPlan(workspace, () => next, undefined, autoLayout))
      throw new Error(t('planner.revisionStale'))
    const changeKinds = new Map([
      ...diff.added.map((id) => [id, 'added'] as const),
      ...diff.changed.map((id) => [id, 'changed'] as const),
    ])
    this.setState({ review: { draft: workspace.plan.state.draft, changeKinds } })
    workspace.view.fitViewport()
  }
}

function showPreview({ plan, view }: Workspace, nodes: readonly JsonObject[], base: Draft): void {
  if (nodes.length === 0) return
  const existingIds = new Set(toIdList(base.nodes))
  const { graph } = checkPlan({
    nodes: [...getChildNodes(base), ...nodes.filter(({ id }) => !existingIds.has(id as string))],
  })
  view.showPreview({ graph, layout: getChildNodes(base).length ? plan.getRenderedLayout() : {} })
}
