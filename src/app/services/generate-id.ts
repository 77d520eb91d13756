export function generateId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36)
}
