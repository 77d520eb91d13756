import { getCausalIndex } from '../../../analysis/causality/causal-index.ts'
import { RunHistory } from '../../../core/log/history.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import type { RunReader } from '../../../formats/run-file/run-file.ts'
import type { CompiledPlan } from '../../../plan/check.ts'
import { loadRegexEngine } from '#regex-engine'
import { isError } from '../../../plan/problem.ts'
import { freezeJson } from '../../../plan/values/freeze.ts'
import { LIMITS } from '../../../plan/values/limits.ts'
import type { Draft } from '../../editing/draft.ts'
import { lazyImport } from '../../ui/lazy-import.tsx'
import { isSliceExpired, yieldToEventLoop } from '../../ui/time-slicing.ts'
import { checkDraftAsync } from '../check-draft.ts'

/**
 * Loads the run-file module together with the regex engine, because a run's views evaluate expressions synchronously.
 */
export const loadRunFileModule = lazyImport(async () => {
  const [module] = await Promise.all([import('../../../formats/run-file/run-file.ts'), loadRegexEngine()])
  return module
})

const CHUNK_CHARACTERS = 32_768

/**
 * Compiles the plan in `header` in time slices. Returns undefined for an invalid header, which `RunReader` then
 * reports.
 */
async function compileHeaderPlan(header: string): Promise<CompiledPlan | undefined> {
  try {
    const { plan } = JSON.parse(header)
    await yieldToEventLoop()
    const checked = await checkDraftAsync(freezeJson({ version: 1, ...plan }, LIMITS.jsonPlan) as Draft)
    return checked.problems.some(isError) ? undefined : checked
  } catch {
    return undefined
  }
}

/** Folds and indexes a run file's text in time slices, so that a long run does not block the main thread. */
export class IncrementalRunReader {
  /** The number of characters consumed so far. */
  characterCount = 0
  private reader: RunReader | undefined
  private queue: Promise<RunReader> = loadRunFileModule().then(({ RunReader }) => (this.reader = new RunReader()))
  /** The buffered part of the first line, or null once that line is complete. */
  private header: string | null = ''

  /** `onFolded` is awaited after each time slice, once the reader has a state. */
  constructor(private readonly onFolded: (state: RunState) => void | Promise<void>) {}

  get state(): RunState | null {
    return this.reader?.state ?? null
  }

  get tornLine(): number | null {
    return this.reader?.truncatedLineNumber ?? null
  }

  /**
   * Resolves when `text` is folded, which gives the caller backpressure. Resolves to false after an error, which
   * `finish` throws.
   */
  push(text: string): Promise<boolean> {
    this.queue = this.queue.then((reader) => this.foldText(reader, text))
    return this.queue.then(
      () => true,
      () => false,
    )
  }

  async finish(): Promise<RunState> {
    return (await this.queue).finish()
  }

  private async foldText(reader: RunReader, text: string): Promise<RunReader> {
    if (this.header !== null) {
      const end = text.indexOf('\n')
      this.header += end < 0 ? text : text.slice(0, end)
      if (end >= 0 && this.header.length > CHUNK_CHARACTERS) reader.compiled = await compileHeaderPlan(this.header)
      if (end >= 0) this.header = null
    }
    for (let start = 0; start < text.length; start += CHUNK_CHARACTERS) {
      const previousNodeCount = reader.state?.nodes.length ?? 0
      reader.push(text.slice(start, start + CHUNK_CHARACTERS))
      this.characterCount += Math.min(CHUNK_CHARACTERS, text.length - start)
      // A single line can add many nodes.
      if (reader.state?.nodes.length !== previousNodeCount && isSliceExpired()) await yieldToEventLoop()
      if (reader.state) {
        RunHistory.getShared(reader.state).updateIndex()
        getCausalIndex(reader.state)
      }
      if (!isSliceExpired() && start + CHUNK_CHARACTERS < text.length) continue
      if (reader.state) await this.onFolded(reader.state)
      if (isSliceExpired()) await yieldToEventLoop()
    }
    return reader
  }
}
