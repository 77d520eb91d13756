/**
 * Clears an `array` that is refilled often. Setting `length` to 0 would free its storage and make the next
 * `push` reallocate.
 */
export function clearArray(array: unknown[]): void {
  while (array.length > 0) array.pop()
}
