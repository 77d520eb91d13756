import type { Stats } from 'node:fs'
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeFile, EncodingError } from '../../formats/shared/file-encoding.ts'
import type { KnowledgeDocument, KnowledgeStore, SkippedDocument } from '../../tools/builtin/knowledge/store.ts'
import { assertWithinCapacity } from '../../tools/builtin/knowledge/capacity.ts'

const TEXT_FILE_PATTERN = /\.(md|mdx|markdown|txt|text|rst|adoc|org|tex|csv|tsv|json|jsonl|ya?ml|log)$/i

export interface FolderKnowledgeOptions {
  /** Called once for each version of a file that cannot be read as text. */
  onSkip?: (skipped: SkippedDocument) => void
}

/** Returns a knowledge base of the text files in `directory`, recursively. A document's title is its relative path. */
export function folderKnowledge(directory: string, { onSkip }: FolderKnowledgeOptions = {}): KnowledgeStore {
  const cache = new Map<string, { fingerprint: string; loading: Promise<KnowledgeDocument | SkippedDocument> }>()
  let skipped: SkippedDocument[] = []
  async function readDocument(title: string): Promise<KnowledgeDocument | SkippedDocument> {
    const path = join(directory, title)
    try {
      return { title, text: decodeFile(path, await readFile(path)) }
    } catch (error) {
      // Encoding errors and `EACCES` are specific to the file. Other errors, such as `EMFILE`, may be transient and are
      // not cached.
      if (!(error instanceof EncodingError) && (error as NodeJS.ErrnoException).code !== 'EACCES') {
        cache.delete(title)
        throw error
      }
      const failure = { title, error: (error as Error).message }
      onSkip?.(failure)
      return failure
    }
  }
  function loadDocument(
    title: string,
    { mtimeMs, ctimeMs, size }: Stats,
  ): Promise<KnowledgeDocument | SkippedDocument> {
    const fingerprint = `${mtimeMs} ${ctimeMs} ${size}`
    if (cache.get(title)?.fingerprint !== fingerprint) cache.set(title, { fingerprint, loading: readDocument(title) })
    return cache.get(title)!.loading
  }
  return {
    async documents() {
      const titles = await listDocumentTitles(directory)
      const stats = await Promise.all(titles.map((title) => stat(join(directory, title))))
      assertWithinCapacity(stats.reduce((sum, { size }) => sum + size, 0))
      const loaded: (KnowledgeDocument | SkippedDocument)[] = []
      // Read sequentially, to stay under the limit on open file descriptors.
      for (const [index, title] of titles.entries()) loaded.push(await loadDocument(title, stats[index]!))
      skipped = loaded.filter((entry) => 'error' in entry)
      return loaded.filter((entry) => 'text' in entry)
    },
    listSkipped: () => skipped,
    async add({ title: requestedTitle, text }) {
      const title = toSafeFileName(requestedTitle)
      await mkdir(directory, { recursive: true })
      try {
        await writeFile(join(directory, title), text, { flag: 'wx' })
        return { title, text }
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
        // An existing file that is unreadable still reserves its title.
        return { text: '', ...(await loadDocument(title, await stat(join(directory, title)))) }
      }
    },
  }
}

/** Lists the text files in `directory`. Skips hidden files and symbolic links, which may expose private data. */
async function listDocumentTitles(directory: string, prefix = ''): Promise<string[]> {
  const entries = await readdir(join(directory, prefix), { withFileTypes: true }).catch(
    (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? [] : Promise.reject(error)),
  )
  const titles = entries.map((entry) => {
    const { name } = entry
    if (name.startsWith('.') || name === 'node_modules') return []
    if (entry.isDirectory()) return listDocumentTitles(directory, `${prefix}${name}/`)
    return entry.isFile() && TEXT_FILE_PATTERN.test(name) ? [prefix + name] : []
  })
  return (await Promise.all(titles)).flat()
}

/**
 * Converts `title` to a `.md` or `.txt` file name with no path separators, so that a plan cannot write a script, a
 * dotfile or a file outside the directory.
 */
function toSafeFileName(title: string): string {
  const name = title
    .replace(/[\p{Cc}/\\:*?"<>|]+/gu, ' ')
    .replace(/^[\s.]+/, '')
    .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_')
    .trim()
  return /\.(md|txt)$/i.test(name) ? name : `${name || 'Untitled'}.md`
}
