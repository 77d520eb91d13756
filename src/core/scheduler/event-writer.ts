import type { NodeChange, RunChange } from '../log/events.ts'
import type { RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'

/** Applies the scheduler's events to `state`, with the next `seq` and the time of the current step. */
export class EventWriter {
  private stepTime: number
  private eventCountBeforeStep = 0

  constructor(readonly state: RunState) {
    this.stepTime = state.time
  }

  /** The run time of the current step. */
  get now(): number {
    return this.stepTime
  }

  get nextSeq(): number {
    return this.state.events.length + 1
  }

  /** The `seq` of the last event before the current step. */
  get seqBeforeStep(): number {
    return this.eventCountBeforeStep
  }

  startStep(now: number): void {
    this.stepTime = now
    this.eventCountBeforeStep = this.state.events.length
  }

  logNodeEvent(node: RunNode, change: NodeChange): void {
    this.state.applyNodeEvent(node, { seq: this.nextSeq, t: this.now, node: node.id, ...change })
  }

  logRunEvent(change: RunChange): void {
    this.state.applyEvent({ seq: this.nextSeq, t: this.now, ...change })
  }
}
