import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { DEFAULT_HIT_COUNT } from '../shared/param-schemas.ts'
import { splitPassages } from './passages.ts'
import type { KnowledgeDocument, KnowledgeStore, SkippedDocument } from '../knowledge/store.ts'
import { createTermCounters, normalizeText } from './terms.ts'

export interface KnowledgeSearchResult {
  /**
   * A hit's `score` is the fraction of the query's words that it contains. A BM25 rank is unbounded, so a condition
   * could not use it.
   */
  hits: (KnowledgeDocument & { score: number })[]
  /** The highest score among `hits`, or 0. */
  score: number
  /** Absent if every file was searched. */
  skipped?: readonly SkippedDocument[]
}

/** A passage, with the normalized text that queries are matched against. */
type Passage = KnowledgeDocument & { searchText: string }
type PassageCache = Map<string, { text: string; passages: Passage[] }>

/** The standard BM25 parameters. */
const BM25_K1 = 1.2
const BM25_B = 0.75

const passageCaches = new WeakMap<KnowledgeStore, PassageCache>()

/** Splits only the documents whose text changed, including changes by another tab or an external editor. */
async function loadPassages(store: KnowledgeStore): Promise<Passage[]> {
  const documents = await store.documents()
  const previousCache = passageCaches.get(store)
  const nextCache: PassageCache = new Map()
  for (const { title, text } of documents) {
    const cached = previousCache?.get(title)
    const heading = title.replace(/\.(md|txt)$/i, '')
    const createPassage = (part: string): Passage => ({
      title,
      text: part,
      searchText: normalizeText(`${heading}\n${part}`),
    })
    nextCache.set(title, cached?.text === text ? cached : { text, passages: splitPassages(text).map(createPassage) })
  }
  passageCaches.set(store, nextCache)
  return [...nextCache.values()].flatMap(({ passages }) => passages)
}

/** Ranks passages by BM25 with a linear scan, because building an index would cost more than a run's searches. */
export async function searchKnowledge(
  { query, limit = DEFAULT_HIT_COUNT }: { query: string; limit?: number },
  { knowledge: store }: Pick<BuiltinContext, 'knowledge'>,
): Promise<KnowledgeSearchResult> {
  const passages = await loadPassages(store)
  const skipped = store.listSkipped?.() ?? []
  const counters = createTermCounters(query)
  const averageLength = passages.reduce((sum, { searchText }) => sum + searchText.length, 0) / passages.length
  const matches = new Map<Passage, { rank: number; words: number }>()
  for (const countTerm of counters) {
    const matchingPassages = passages.flatMap((passage) => {
      const termFrequency = countTerm(passage.searchText)
      return termFrequency ? { passage, termFrequency } : []
    })
    const inverseDocumentFrequency = Math.log(
      1 + (passages.length - matchingPassages.length + 0.5) / (matchingPassages.length + 0.5),
    )
    for (const { passage, termFrequency } of matchingPassages) {
      const lengthNorm = 1 - BM25_B + (BM25_B * passage.searchText.length) / averageLength
      const { rank = 0, words = 0 } = matches.get(passage) ?? {}
      matches.set(passage, {
        rank: rank + (inverseDocumentFrequency * termFrequency) / (termFrequency + BM25_K1 * lengthNorm),
        words: words + 1,
      })
    }
  }
  const hits = [...matches]
    .toSorted(([, a], [, b]) => b.rank * b.words - a.rank * a.words)
    .slice(0, limit)
    .map(([{ title, text }, { words }]) => ({ title, text, score: Math.round((100 * words) / counters.length) / 100 }))
  return { hits, score: Math.max(0, ...hits.map(({ score }) => score)), ...(skipped.length > 0 && { skipped }) }
}
