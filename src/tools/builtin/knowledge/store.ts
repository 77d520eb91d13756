export interface KnowledgeDocument {
  /** Unique within a store. */
  title: string
  text: string
}

/** A file that is not searched, because it cannot be decoded as text. */
export interface SkippedDocument {
  title: string
  error: string
}

/** The storage backend of the knowledge base. */
export interface KnowledgeStore {
  documents(): Promise<readonly KnowledgeDocument[]>
  /** Returns the files that the latest call to `documents` skipped. */
  listSkipped?(): readonly SkippedDocument[]
  /** Stores `document` unless its title exists, and returns the document stored under that title. */
  add(document: KnowledgeDocument): Promise<KnowledgeDocument>
}

/** Creates an in-memory knowledge base. `texts` holds the initial documents, by title. */
export function memoryKnowledge(texts: Readonly<Record<string, string>> = {}): KnowledgeStore {
  const documentsByTitle = new Map(Object.entries(texts).map(([title, text]) => [title, { title, text }]))
  return {
    documents: async () => [...documentsByTitle.values()],
    async add(document) {
      if (!documentsByTitle.has(document.title)) documentsByTitle.set(document.title, document)
      return documentsByTitle.get(document.title)!
    },
  }
}
