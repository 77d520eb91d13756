import { formatMegabytes } from '../../../plan/values/limits.ts'
import { ToolError } from '../../../runtime/tool.ts'

/** The maximum total size of a knowledge base's files. */
const MAX_KNOWLEDGE_BYTES = 100 * 2 ** 20

export function assertWithinCapacity(totalBytes: number): void {
  if (totalBytes > MAX_KNOWLEDGE_BYTES)
    throw new ToolError(`A knowledge base can contain at most ${formatMegabytes(MAX_KNOWLEDGE_BYTES)}.`, {
      permanent: true,
    })
}
