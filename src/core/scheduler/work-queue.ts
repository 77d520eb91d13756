import type { RunNode } from '../log/run-node.ts'
import { clearArray } from '../../plan/values/clear-array.ts'

/** A FIFO queue of settled nodes whose results have not been propagated yet, and of containers to check again. */
export class WorkQueue {
  private readonly nodes: RunNode[] = []
  private nextIndex = 0

  get isEmpty(): boolean {
    return this.nextIndex === this.nodes.length
  }

  enqueue(node: RunNode): void {
    this.nodes.push(node)
  }

  /** Removes and returns the first node. The queue must not be empty. */
  dequeue(): RunNode {
    return this.nodes[this.nextIndex++]!
  }

  clear(): void {
    clearArray(this.nodes)
    this.nextIndex = 0
  }
}
