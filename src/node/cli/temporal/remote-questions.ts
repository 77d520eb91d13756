import type { RunNode } from '../../../core/log/run-node.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { createQuestion } from '../../../runtime/ask-user.ts'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import type { Ask, Question } from '../../../runtime/tool.ts'
import type { RemoteRun } from '../../temporal/remote-run.ts'
import { printWarning } from '../terminal/output.ts'

interface PendingQuestion {
  since: number | null
  controller: AbortController
  unanswered: boolean
}

/** Prompts on the terminal for a remote run's questions. Another client may answer first. */
export class RemoteQuestions {
  private readonly pendingQuestions = new Map<RunNode, PendingQuestion>()

  constructor(
    private readonly state: RunState,
    private readonly run: RemoteRun,
    private readonly ask: Ask,
  ) {}

  /**
   * Prompts for new questions. Returns true if the run is blocked only on questions that this client will not answer.
   */
  async promptAndCheckBlocked(): Promise<boolean> {
    let isBusy = false
    for (const node of this.state.nodes) {
      const { phase } = node
      if (
        this.pendingQuestions.has(node) &&
        (this.pendingQuestions.get(node)!.since !== node.since || !isQuestionPhase(phase))
      )
        this.cancelPrompt(node)
      if (isQuestionPhase(phase) && !this.pendingQuestions.has(node)) void this.promptAndSendAnswer(node, phase)
      isBusy ||= node.replan === 'asked' || !(isQuestionPhase(phase) || [null, 'children', 'wave'].includes(phase))
    }
    // Without a TTY, `unanswered` is set after one microtask.
    await undefined
    return (
      !isBusy &&
      this.pendingQuestions.size > 0 &&
      [...this.pendingQuestions.values()].every(({ unanswered }) => unanswered)
    )
  }

  cancelPrompts(): void {
    for (const node of this.pendingQuestions.keys()) this.cancelPrompt(node)
  }

  private cancelPrompt(node: RunNode): void {
    this.pendingQuestions.get(node)!.controller.abort()
    this.pendingQuestions.delete(node)
  }

  private async promptAndSendAnswer(node: RunNode, kind: Question['kind']): Promise<void> {
    const pending = { since: node.since, controller: new AbortController(), unanswered: false }
    const { signal } = pending.controller
    this.pendingQuestions.set(node, pending)
    try {
      const answer = await this.ask(createQuestion(kind, node), { signal })
      if (answer) return await this.run.sendAnswer({ ...answer, kind, node: node.id })
    } catch (error) {
      if (!signal.aborted) printWarning(`The answer for "${node.id}" was not sent: ${getErrorMessage(error)}`)
    }
    pending.unanswered = true
  }
}

function isQuestionPhase(phase: RunNode['phase']): phase is Question['kind'] {
  return phase === 'approval' || phase === 'cut_off'
}
