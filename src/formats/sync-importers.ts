import type { Importer } from './shared/import-entry.ts'
import { readDagBench } from './dagbench/read.ts'
import { readHuggingGpt } from './hugginggpt/read.ts'
import { readLlmCompiler } from './llm-compiler/read.ts'
import type { Format } from './registry.ts'
import { readRewoo } from './rewoo/read.ts'
import { readTaskBench } from './taskbench/read.ts'

/**
 * The importers that the library imports statically, for its synchronous functions such as `parsePlan` and `run`. Any
 * other format is read with `importFile`.
 */
export const SYNC_IMPORTERS: Partial<Record<Format, Importer>> = {
  hugginggpt: readHuggingGpt,
  taskbench: readTaskBench,
  llmcompiler: readLlmCompiler,
  rewoo: readRewoo,
  dagbench: readDagBench,
}
