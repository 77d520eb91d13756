import { log } from '@temporalio/workflow'
import type { RunState } from '../../../core/log/run-state.ts'
import type { Answer, Ask } from '../../../runtime/tool.ts'
import type { AnswerSignal } from '../protocol.ts'

/** Matches answer signals to questions, in either order of arrival. A node has at most one pending question. */
export class AnswerMatcher {
  private readonly bufferedAnswers = new Map<string, AnswerSignal>()
  private readonly resolvers = new Map<string, (answer: Answer) => void>()

  constructor(
    private readonly state: RunState,
    initialAnswers: readonly AnswerSignal[],
  ) {
    for (const answer of initialAnswers) this.receiveAnswer(answer)
  }

  get pendingCount(): number {
    return this.resolvers.size
  }

  readonly ask: Ask = ({ kind, node }, { signal }) => {
    const key = `${kind} ${node}`
    const bufferedAnswer = this.bufferedAnswers.get(key)
    if (this.bufferedAnswers.delete(key)) return bufferedAnswer
    signal.addEventListener('abort', () => this.resolvers.delete(key))
    return new Promise((resolve) => this.resolvers.set(key, resolve))
  }

  /**
   * Resolves or buffers `answer`. An approval may arrive before its question. A `cut_off` answer may not, because it
   * would apply to an interruption that the user has not seen.
   */
  receiveAnswer(answer: AnswerSignal): void {
    const { kind = 'approval', node: id, yes, output } = answer ?? {}
    const node = this.state.findNode(id)
    const matchesNode =
      kind === 'approval' ? node?.spec.work.kind === kind && !node.settled : kind === 'cut_off' && node?.phase === kind
    const hasDecision = typeof yes === 'boolean' || (kind === 'cut_off' && output !== undefined)
    if (!matchesNode || !hasDecision)
      return log.warn('Ignored an answer signal that matches no pending question.', { answer })
    const key = `${kind} ${id}`
    if (this.resolvers.has(key)) this.resolvers.get(key)!(answer)
    else if (!this.bufferedAnswers.has(key)) this.bufferedAnswers.set(key, answer)
    this.resolvers.delete(key)
  }

  listBufferedAnswers(): AnswerSignal[] {
    return [...this.bufferedAnswers.values()]
  }
}
