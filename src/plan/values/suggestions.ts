import { distance } from 'fastest-levenshtein'
import type { Message } from '../messages/message.ts'
import { createCommonMessage, createVerbatimMessage } from '../messages/common-messages.ts'

/** The edit distance is quadratic in a name's length. */
const MAX_NAME_LENGTH = 200

/** Returns the item of `candidates` with the least edit distance from `name`, if it is close enough to be a typo. */
export function findClosestName(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined
  let best: string | undefined
  let bestDistance = Math.max(2, Math.floor(name.length / 2)) + 1
  for (const candidate of candidates) {
    const editDistance = distance(name.toLowerCase(), candidate.toLowerCase())
    if (editDistance < bestDistance && editDistance < name.length) [best, bestDistance] = [candidate, editDistance]
  }
  return best
}

/** Returns the value of a template's `{{suggestion}}` placeholder, which is empty if `name` is undefined. */
export function createSuggestion(name: string | undefined): Message | '' {
  return name === undefined ? '' : createCommonMessage('text.suggestion', { name })
}

export function formatSuggestion(name: string | undefined): string {
  return name === undefined ? '' : createCommonMessage('text.suggestion', { name }).message
}

/** Lists the first `maxCount` of `names`, followed by the count of the others. */
export function truncateList(names: readonly string[], maxCount = 12): Message {
  const list = names.slice(0, maxCount).join(', ')
  const count = names.length - maxCount
  return count > 0 ? createCommonMessage('text.truncatedList', { list, count }) : createVerbatimMessage(list)
}

export function formatTruncatedList(names: readonly string[], maxCount?: number): string {
  return truncateList(names, maxCount).message
}
