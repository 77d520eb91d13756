import type { PlanDocument } from '../plan-document.ts'

/** Parsed at build time by scripts/plan-import.js. */
const EXAMPLE_DOCUMENTS = import.meta.glob<PlanDocument>('../../examples/*.yaml', {
  query: '?plan',
  import: 'default',
  eager: true,
})

export function getExampleDocument(text: string): PlanDocument {
  return { ...Object.values(EXAMPLE_DOCUMENTS).find((document) => document.text === text)! }
}
