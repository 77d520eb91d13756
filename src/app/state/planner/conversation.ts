import { createJSONStorage, persist } from 'zustand/middleware'
import { createStore } from 'zustand/vanilla'
import { findAnswerNode } from '../../../plan/answer-node.ts'
import type { Turn } from '../../../planner/request.ts'
import type { RunSession } from '../run-session.ts'
import { Store } from '../store.ts'
import { areDebugSettingsShown } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'

const MAX_TURNS = 20
const MAX_ANSWER_LENGTH = 4000

interface ConversationState {
  /** The id of the plan that the last turn created or revised. */
  planId: string | null
  /** A turn's `answer` is set after a real run of its plan. */
  turns: readonly Turn[]
}

/** The prompts and answers of this tab, which give the planner its context. They are kept across a reload. */
export class Conversation extends Store<ConversationState> {
  constructor(private readonly workspace: Workspace) {
    const storageOptions = { name: 'dagscope-conversation', storage: createJSONStorage(() => sessionStorage) }
    super(() => createStore(persist((): ConversationState => ({ planId: null, turns: [] }), storageOptions)))
    workspace.host.subscribe(({ session }, previous) => {
      if (!session && previous.session) this.recordAnswer(previous.session)
    })
  }

  /** Returns the earlier turns for a new prompt: none unless the conversation's plan, or a run of it, is displayed. */
  getHistory(): readonly Turn[] {
    const { planId, turns } = this.state
    return planId === this.workspace.plan.state.id && areDebugSettingsShown(this.workspace) ? turns : []
  }

  addTurn(history: readonly Turn[], prompt: string, planId: string): void {
    this.setState({ planId, turns: [...history.slice(1 - MAX_TURNS), { prompt }] })
  }

  dropLastTurn(): void {
    this.setState({ turns: this.state.turns.slice(0, -1) })
  }

  clear(): void {
    this.setState({ planId: null, turns: [] })
  }

  private recordAnswer(run: RunSession): void {
    const { root, header } = run.log
    const { planId, turns } = this.state
    const lastTurn = turns.at(-1)
    if (header.mode !== 'real' || !lastTurn || planId !== run.state.planId) return
    const answer = root.findNode(findAnswerNode(root.graph)?.name ?? '')?.output
    if (typeof answer === 'string')
      this.setState({ turns: turns.with(-1, { ...lastTurn, answer: answer.slice(0, MAX_ANSWER_LENGTH) }) })
  }
}
