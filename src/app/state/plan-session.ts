import { findUnknownTools, type CheckedPlan } from '../../plan/check.ts'
import { toPlanId } from '../../plan/ids.ts'
import type { Json } from '../../plan/values/json.ts'
import { findDraftNode, isEqualIgnoringLayout, omitLayout, type Draft } from '../editing/draft.ts'
import type { Layout } from '../editing/edits.ts'
import { completeLayout } from '../graph/layout.ts'
import { mergeLayouts, updateAutoLayout } from './auto-layout.ts'
import { checkDraft } from './check-draft.ts'
import { DebugSettings } from './debug-settings.ts'
import type { PlanDocument } from './plan-document.ts'
import { Store } from './store.ts'

/** Consecutive edits with the same `mergeKey` within this interval form one undo step. */
const UNDO_MERGE_WINDOW_MS = 1000
const MAX_UNDO_STEPS = 500

export interface UnparsedText {
  mergeKey: string | undefined
  parse: (document: PlanDocument) => PlanDocument
}

export interface PlanState {
  id: string
  document: PlanDocument
  /** Same as `document.draft`. `checked` is its validation result. */
  draft: Draft
  checked: CheckedPlan
  past: readonly PlanDocument[]
  future: readonly PlanDocument[]
  /** The text typed in the YAML pane that is not parsed yet. */
  unparsed: UnparsedText | undefined
}

function checkDraftAndTools(draft: Draft, toolNames: string[]): CheckedPlan {
  const checked = checkDraft(omitLayout(draft))
  return { ...checked, problems: [...checked.problems, ...findUnknownTools(checked.graph, toolNames)] }
}

/** One open plan: its document, problems, undo history and debug settings. */
export class PlanSession extends Store<PlanState> {
  readonly debugSettings: DebugSettings
  readonly #lifetime = new AbortController()
  #lastEdit = { mergeKey: undefined as string | undefined, timestampMs: 0 }

  /** `listToolNames` returns the tools that a real run can call. */
  constructor(
    id: string,
    document: PlanDocument,
    private readonly listToolNames: () => string[],
  ) {
    const { draft } = document
    const checked = checkDraftAndTools(draft, listToolNames())
    super({ id, document, draft, checked, past: [], future: [], unparsed: undefined })
    this.debugSettings = new DebugSettings(id)
  }

  /** Aborted when the session is disposed. */
  get signal(): AbortSignal {
    return this.#lifetime.signal
  }

  /** Makes `next` the current document, as a new undo step or as part of the last one if `mergeKey` matches. */
  commitDocument(next: PlanDocument, mergeKey?: string): void {
    const { document, checked, past } = this.state
    const isSameNodes = next.draft.nodes === document.draft.nodes && next.draft.layout === document.draft.layout
    const autoLayout =
      isSameNodes && !next.autoLayout ? document.autoLayout : updateAutoLayout(document, checked.graph, next)
    const shouldMerge =
      mergeKey !== undefined &&
      mergeKey === this.#lastEdit.mergeKey &&
      performance.now() - this.#lastEdit.timestampMs < UNDO_MERGE_WINDOW_MS
    this.#lastEdit = { mergeKey, timestampMs: performance.now() }
    const newPast = shouldMerge ? past : [...past.slice(1 - MAX_UNDO_STEPS), document]
    this.#setDocument({ ...next, autoLayout, fileStem: document.fileStem }, newPast, [], next.textIs === 'behind')
  }

  undo(): void {
    this.flushUnparsedText()
    const { document, past, future } = this.state
    this.#lastEdit.mergeKey = undefined
    if (past.length) this.#setDocument(past.at(-1)!, past.slice(0, -1), [document, ...future], false)
  }

  redo(): void {
    this.flushUnparsedText()
    const { document, past, future } = this.state
    if (future.length) this.#setDocument(future[0]!, [...past, document], future.slice(1), false)
  }

  /** Records typed text. The previous unparsed text is committed first, unless both belong to one undo step. */
  setUnparsedText(unparsed: UnparsedText): void {
    const previous = this.state.unparsed
    this.setState({ unparsed })
    if (previous && (unparsed.mergeKey === undefined || previous.mergeKey === undefined))
      this.commitDocument(previous.parse(this.state.document), previous.mergeKey)
  }

  /** Parses and commits the unparsed text. Call it before any action on the plan, so that no keystroke is lost. */
  flushUnparsedText(): void {
    const { unparsed, document } = this.state
    if (!unparsed) return
    this.setState({ unparsed: undefined })
    this.commitDocument(unparsed.parse(document), unparsed.mergeKey)
  }

  /** Checks the draft again, after the available tools have changed. */
  refreshProblems(): void {
    this.setState({ checked: checkDraftAndTools(this.state.draft, this.listToolNames()) })
  }

  /** Continues as a copy under `id`, with the same undo history and debug settings. */
  continueAsCopy(id: string): void {
    this.setState({ id })
    this.debugSettings.setPlanId(id)
  }

  /** Returns the pins of the nodes that are still in the plan. */
  getActivePins(): Record<string, Json> {
    const pins = Object.entries(this.debugSettings.state.pins)
    return Object.fromEntries(pins.filter(([id]) => findDraftNode(this.state.draft, toPlanId(id))))
  }

  /** Returns the rendered position of every top-level node. */
  getRenderedLayout(): Layout {
    return completeLayout(mergeLayouts(this.state.document), this.state.checked.graph)
  }

  dispose(): void {
    this.#lifetime.abort()
  }

  #setDocument(
    document: PlanDocument,
    past: readonly PlanDocument[],
    future: readonly PlanDocument[],
    isCanvasEdit: boolean,
  ): void {
    const { draft: previousDraft, checked: previousChecked } = this.state
    const { draft } = document
    const isLayoutOnly = isEqualIgnoringLayout(draft, previousDraft)
    const checked = isLayoutOnly ? previousChecked : checkDraftAndTools(draft, this.listToolNames())
    this.setState({ document, draft, past, future, checked })
    if (draft.nodes !== previousDraft.nodes) this.debugSettings.followEdit(previousDraft, draft, isCanvasEdit)
  }
}
