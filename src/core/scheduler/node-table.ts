import type { RunNode } from '../log/run-node.ts'

/** Stores an optional value for each node of a run. It is indexed by ordinal, which is faster than a `Map`. */
export class NodeTable<T> {
  private readonly values: (T | null)[] = []

  /** Preallocates entries for the first `nodeCount` nodes. */
  constructor(nodeCount: number) {
    this.values.length = nodeCount
    this.values.fill(null)
  }

  get({ ordinal }: RunNode): T | null {
    return this.values[ordinal] ?? null
  }

  set({ ordinal }: RunNode, value: T | null): void {
    while (this.values.length < ordinal) this.values.push(null)
    this.values[ordinal] = value
  }

  /** Removes and returns the value of a node. */
  take({ ordinal }: RunNode): T | null {
    const value = this.values[ordinal] ?? null
    if (value !== null) this.values[ordinal] = null
    return value
  }

  /** Returns the non-null values, in the order of their nodes. */
  listValues(): T[] {
    return this.values.filter((value) => value !== null)
  }
}
