/**
 * A binary min-heap ordered by `key`, then by `tieBreaker`. Both are stored in parallel arrays, so that no object is
 * allocated per entry or dereferenced per comparison.
 */
export class MinHeap<T> {
  private readonly items: T[] = []
  private readonly keys: number[] = []
  private readonly tieBreakers: number[] = []

  peek(): T | undefined {
    return this.items.length > 0 ? this.items[0] : undefined
  }

  /** Returns the items in an unspecified order. */
  listItems(): readonly T[] {
    return this.items
  }

  /** The smallest key, or Infinity if the heap is empty. */
  get minKey(): number {
    return this.keys.length > 0 ? this.keys[0]! : Infinity
  }

  /** Returns whether the first item of this heap is ordered before that of `other`. Both heaps must be non-empty. */
  precedesHeap(other: MinHeap<T>): boolean {
    return this.precedesKey(0, other.keys[0]!, other.tieBreakers[0]!)
  }

  push(item: T, key: number, tieBreaker = 0): void {
    this.siftUp(this.items.length, item, key, tieBreaker)
  }

  pop(): T | undefined {
    const { items, keys, tieBreakers } = this
    const first = this.peek()
    const last = items.pop()!
    const key = keys.pop()!
    const tieBreaker = tieBreakers.pop()!
    if (items.length === 0) return first
    // The last item usually belongs near the bottom, so move the hole down to a leaf and then sift the item up.
    let holeIndex = 0
    for (let childIndex = 1; childIndex < items.length; childIndex = 2 * holeIndex + 1) {
      if (
        childIndex + 1 < items.length &&
        this.precedesKey(childIndex + 1, keys[childIndex]!, tieBreakers[childIndex]!)
      )
        childIndex++
      holeIndex = this.moveEntry(childIndex, holeIndex)
    }
    this.siftUp(holeIndex, last, key, tieBreaker)
    return first
  }

  private precedesKey(index: number, key: number, tieBreaker: number): boolean {
    return this.keys[index]! < key || (this.keys[index] === key && this.tieBreakers[index]! <= tieBreaker)
  }

  private siftUp(sourceIndex: number, item: T, key: number, tieBreaker: number): void {
    let holeIndex = sourceIndex
    while (holeIndex > 0 && !this.precedesKey((holeIndex - 1) >> 1, key, tieBreaker))
      holeIndex = this.moveEntry((holeIndex - 1) >> 1, holeIndex)
    this.items[holeIndex] = item
    this.keys[holeIndex] = key
    this.tieBreakers[holeIndex] = tieBreaker
  }

  /** Moves the entry at `sourceIndex` to `holeIndex`, and returns the index of the new hole. */
  private moveEntry(sourceIndex: number, holeIndex: number): number {
    this.items[holeIndex] = this.items[sourceIndex]!
    this.keys[holeIndex] = this.keys[sourceIndex]!
    this.tieBreakers[holeIndex] = this.tieBreakers[sourceIndex]!
    return sourceIndex
  }
}
