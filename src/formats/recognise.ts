import { getReader, IMPORT_FORMATS, type Format } from './registry.ts'
import { blankCommentsAndFence } from './shared/blank-preamble.ts'
import type { FormatDetection } from './shared/format-definition.ts'
import { scanFirstObjectKeys } from './shared/json-keys.ts'
import { isModelReply, stripReasoning } from './shared/model-reply.ts'

/** The number of leading characters used to detect a file's format. */
const DETECTION_HEAD_LENGTH = 65_536
/** The maximum UTF-8 size of `DETECTION_HEAD_LENGTH` characters. */
export const DETECTION_HEAD_BYTES: number = 3 * DETECTION_HEAD_LENGTH

const NATIVE_KEY_PATTERN = /^(nodes|tasks|steps|plan|tool)$/i
const NATIVE_LIST_PATTERN = /^["']?(nodes|tasks|steps)["']?\s*:|^- +(\{|id:)/im

/**
 * Detects the format of `text` from its start. Unrecognized text is treated as `plan`, whose parser reports the error.
 */
export function recognise(text: string): Format {
  const head = text.slice(0, DETECTION_HEAD_LENGTH).replace(/^\uFEFF/, '')
  return findFormat(({ hasSignature }) => hasSignature?.(head)) ?? detectBySyntax(head) ?? detectReplyOrPlan(head)
}

function detectBySyntax(head: string): Format | undefined {
  const content = blankCommentsAndFence(head)
  if (!/^\s*[[{]/.test(content))
    return NATIVE_LIST_PATTERN.test(head) ? undefined : findFormat(({ matchesText }) => matchesText?.(head))
  // Native JSON that follows a comment or a code fence may be part of a model's reply.
  return detectByJsonKeys(content) ?? (content === head ? 'plan' : undefined)
}

function detectReplyOrPlan(head: string): Format {
  if (!isModelReply(head)) return 'plan'
  const answer = stripReasoning(head)
  const format = detectByJsonKeys(answer.slice(answer.search(/\{\s*"|$/)))
  return format && getReader(format).detection?.occursInReplies ? format : 'reply'
}

/** Returns undefined if the first object in `json` has a native plan's key, or matches no format. */
function detectByJsonKeys(json: string): Format | undefined {
  const keys = new Set<string>()
  for (const key of scanFirstObjectKeys(json)) {
    if (NATIVE_KEY_PATTERN.test(key)) return undefined
    keys.add(key)
  }
  return findFormat(({ jsonKeys }) => jsonKeys?.some((keySet) => keySet.every((key) => keys.has(key))))
}

function findFormat(matches: (detection: FormatDetection) => boolean | undefined): Format | undefined {
  return IMPORT_FORMATS.find((format) => matches(getReader(format).detection ?? {}))
}
