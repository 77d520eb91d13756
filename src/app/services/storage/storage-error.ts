/** Returns a message for an IndexedDB `error`. A quota error has a `name` but no `message`. */
export function describeStorageError(error: unknown): string {
  const { name, message } = error as Error
  if (name === 'QuotaExceededError') return "the browser's storage is full"
  return name === 'ConstraintError' ? 'another tab has continued this run' : message || name
}
