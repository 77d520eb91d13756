import { decodeFile } from '../../../formats/shared/file-encoding.ts'
import { assertWithinCapacity } from '../../../tools/builtin/knowledge/capacity.ts'
import type { KnowledgeDocument } from '../../../tools/builtin/knowledge/store.ts'
import { searchKnowledge, type KnowledgeSearchResult } from '../../../tools/builtin/rag-search/search.ts'
import { saveDocument, truncateTitle } from '../../../tools/builtin/save-document/save.ts'
import { readMcpConfig, type HttpServerConfig } from '../../../tools/mcp/config.ts'
import { getDocument, pageKnowledgeStore, removeDocument, replaceDocument } from '../storage/knowledge-database.ts'
import { describeStorageError } from '../storage/storage-error.ts'
import type { PageMcpServer } from './page-tools.ts'

export interface ListedDocument {
  title: string
  /** The length of the text, in characters. */
  length: number
}

/** The result for one file or server: a `value`, or an `error` message. */
export type ItemResult<Value> = { value: Value } | { error: string }

export const toolsWorker = {
  async listDocuments(): Promise<ListedDocument[]> {
    return (await pageKnowledgeStore.documents()).map(({ title, text }) => ({ title, length: text.length }))
  },

  /**
   * Stores `files`. Each `value` in the result is a conflict: a file that was not stored because its title exists with
   * different text.
   */
  async addFiles(files: File[]): Promise<ItemResult<KnowledgeDocument>[]> {
    const stored = await toolsWorker.listDocuments()
    assertWithinCapacity(
      stored.reduce((sum, { length }) => sum + length, 0) + files.reduce((sum, { size }) => sum + size, 0),
    )
    const results: ItemResult<KnowledgeDocument>[] = []
    for (const file of files) results.push(...(await addFile(file)))
    return results
  },

  getDocument,
  replaceDocument,
  remove: removeDocument,

  /** Stores the document, and appends a number to `title` if that title exists with different text. */
  async addDocument({ title, text }: KnowledgeDocument): Promise<void> {
    await saveDocument({ title, content: text }, { knowledge: pageKnowledgeStore })
  },

  search(query: string): Promise<KnowledgeSearchResult> {
    return searchKnowledge({ query }, { knowledge: pageKnowledgeStore })
  },

  /** Connects to the servers in the `mcpServers` `config`, and lists their tools. */
  connect(config: string | object): Promise<ItemResult<PageMcpServer>[]> {
    const results = readMcpConfig(config, () => undefined).map((server) => {
      if ('url' in server) return toolsWorker.listServerTools(server)
      const reason = 'error' in server ? server.error : 'It is a program, and a page cannot start one.'
      return { error: `The MCP server "${server.name}" cannot be used here. ${reason} Start dagscope with --mcp FILE.` }
    })
    return Promise.all(results)
  },

  async listServerTools({ name, url, headers, sse, toolFilter }: HttpServerConfig): Promise<ItemResult<PageMcpServer>> {
    const server = { name, url, headers, sse, toolFilter }
    const session = (await import('../../../tools/mcp/connect.ts')).createMcpSession(server)
    try {
      return { value: { ...server, tools: await session.listTools() } }
    } catch (error) {
      return { error: (error as Error).message }
    } finally {
      void session.close()
    }
  },
}

/** Stores `file`. Returns an empty array on success, and otherwise the error or the conflicting document. */
async function addFile(file: File): Promise<ItemResult<KnowledgeDocument>[]> {
  const bytes = await file.bytes().catch(() => undefined)
  if (!bytes) return [{ error: `${file.name} cannot be read. If it is a directory, add the files in it.` }]
  try {
    const document = { title: truncateTitle(file.name.trim() || 'Untitled'), text: decodeFile(file.name, bytes) }
    if (document.text.trim() === '') return [{ error: `${file.name} is empty.` }]
    return (await pageKnowledgeStore.add(document)).text === document.text ? [] : [{ value: document }]
  } catch (error) {
    const isStorageError = error instanceof DOMException
    return [
      {
        error: isStorageError
          ? `${file.name} was not saved: ${describeStorageError(error)}.`
          : (error as Error).message,
      },
    ]
  }
}

export type ToolsWorker = typeof toolsWorker
