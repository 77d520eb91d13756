import { getChildNodes, type Draft } from '../editing/draft.ts'
import type { Layout } from '../editing/edits.ts'
import { lazyImport } from '../ui/lazy-import.tsx'

/** The draft and the text of a plan, shared by the canvas and the text editor. */
export interface PlanDocument {
  readonly draft: Draft
  readonly text: string
  /**
   * `behind`: `draft` is newer than `text`, which is patched on demand. `broken`: `text` does not parse, and `draft` is
   * from the last text that did.
   */
  readonly textIs: 'current' | 'behind' | 'broken'
  /** The positions of the nodes that have none in `draft.layout`. They are never written to the text. */
  readonly autoLayout?: Layout | undefined
  /** The source file name without its extension, used as the title if `draft` has no `name`. Never written to `text`. */
  readonly fileStem?: string | undefined
}

export function getPlanTitle({ draft, fileStem }: Pick<PlanDocument, 'draft' | 'fileStem'>): string | undefined {
  return typeof draft.name === 'string' ? draft.name : fileStem
}

export const patchedTextCache = new WeakMap<PlanDocument, string>()

export const loadYamlText = lazyImport(() => import('../../formats/shared/yaml-text.ts'))

/** Returns whether parsing or patching `text` would take more than about two frames. */
export function isLargeDocument({ text, draft }: Pick<PlanDocument, 'text' | 'draft'>): boolean {
  return text.length > 5000 || getChildNodes(draft).length > 40
}

export function replaceDraft(document: PlanDocument, draft: Draft): PlanDocument {
  return { draft, text: patchedTextCache.get(document) ?? document.text, textIs: 'behind' }
}
