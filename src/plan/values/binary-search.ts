/** Returns the count of the sorted `items` whose key is at most `limit`, by binary search. */
export function findUpperBound<T>(items: readonly T[], getKey: (item: T) => number, limit: number): number {
  let low = 0
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1
    if (getKey(items[middle]!) <= limit) low = middle + 1
    else high = middle
  }
  return low
}
