import type { Json } from '../../../plan/values/json.ts'
import { ToolError } from '../../../runtime/tool.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'

/** A file name is limited to 255 bytes, including a numeric suffix and an extension. */
const TITLE_PREFIX = /^(?:\p{ASCII}{1,200}$|.{1,60})/su
const DEFAULT_TITLE_PATTERN = /[\p{L}\p{N}].{0,59}/u

export function truncateTitle(title: string): string {
  return TITLE_PREFIX.exec(title)![0]
}

/**
 * Saves `content` without overwriting: a title in use for different text gets a numeric suffix. Saving the same text is
 * idempotent.
 */
export async function saveDocument(
  { content, title }: { content: Json; title?: string },
  { knowledge: store }: Pick<BuiltinContext, 'knowledge'>,
): Promise<{ title: string }> {
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2)
  if (content === null || text.trim() === '')
    throw new ToolError('params.content is empty, so there is nothing to save.', { permanent: true })
  const firstLine = typeof content === 'string' && DEFAULT_TITLE_PATTERN.exec(text)?.[0].replace(/[\s*_.]+$/, '')
  const baseTitle = truncateTitle(title?.trim() || firstLine || 'Untitled')
  for (let copyNumber = 1; ; copyNumber++) {
    const candidateTitle = copyNumber === 1 ? baseTitle : baseTitle.replace(/(\.[a-z]{1,4})?$/i, ` (${copyNumber})$1`)
    const stored = await store.add({ title: candidateTitle, text })
    if (stored.text === text) return { title: stored.title }
  }
}
