import { openDB, type DBSchema, type IDBPDatabase } from 'idb'
import type { KnowledgeDocument, KnowledgeStore } from '../../../tools/builtin/knowledge/store.ts'

interface Schema extends DBSchema {
  documents: { key: string; value: KnowledgeDocument }
}

let databasePromise: Promise<IDBPDatabase<Schema>> | undefined

function openDatabase(): Promise<IDBPDatabase<Schema>> {
  return (databasePromise ??= openDB<Schema>('dagscope-knowledge', 1, {
    upgrade: (newDatabase) => void newDatabase.createObjectStore('documents', { keyPath: 'title' }),
  }))
}

/** The knowledge base in IndexedDB, shared by all tabs. */
export const pageKnowledgeStore: KnowledgeStore = {
  documents: async () => (await openDatabase()).getAll('documents'),
  async add(document) {
    const { store, done } = (await openDatabase()).transaction('documents', 'readwrite')
    const existing = await store.get(document.title)
    await Promise.all([existing ?? store.add(document), done])
    return existing ?? document
  },
}

/** Removes the document with `title` and returns it, for undo. */
export async function removeDocument(title: string): Promise<KnowledgeDocument | undefined> {
  const { store, done } = (await openDatabase()).transaction('documents', 'readwrite')
  const [removed] = await Promise.all([store.get(title), store.delete(title), done])
  return removed
}

export async function getDocument(title: string): Promise<KnowledgeDocument> {
  const document = await (await openDatabase()).get('documents', title)
  if (!document) throw new Error(`${title} is no longer in the knowledge base.`)
  return document
}

/** Stores `document` under its title and returns the replaced document, for undo. */
export async function replaceDocument(document: KnowledgeDocument): Promise<KnowledgeDocument | undefined> {
  const { store, done } = (await openDatabase()).transaction('documents', 'readwrite')
  const [replaced] = await Promise.all([store.get(document.title), store.put(document), done])
  return replaced
}
