import type { PlanMode, PlannerStep } from '../../../planner/request.ts'
import type { Draft } from '../../editing/draft.ts'
import type { PlannedDraft } from '../../services/workers/planner-worker.ts'
import type { Message } from '../../../plan/messages/message.ts'
import type { LabelKey } from '../../ui/i18n/translate.ts'

export const PLAN_MODE_LABELS: Record<PlanMode, LabelKey> = {
  chat: 'planner.chatMode',
  tool: 'planner.toolMode',
  retrieval: 'planner.retrievalMode',
  plan: 'planner.planMode',
  revise: 'planner.reviseMode',
}

/** The progress and the result of planning the latest prompt. */
export interface PlanningProgress {
  mode: PlanMode | null
  steps: readonly PlannerStep<Message>[]
  /** The number of characters received from the model so far. */
  characters: number
  result?: Omit<PlannedDraft, 'draft'> & { planId: string }
  error?: string
  /** Plans the same prompt with keyword rules instead of a model. */
  retryWithRules?: (() => void) | undefined
}

export interface PlanningState {
  busy: boolean
  progress: PlanningProgress | null
  /** An applied revision that the user has not yet accepted or undone. */
  review: { draft: Draft; changeKinds: ReadonlyMap<string, 'added' | 'changed'> } | null
}
