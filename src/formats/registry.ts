import { LIMITS } from '../plan/values/limits.ts'
import { DAGBENCH_FORMAT } from './dagbench/definition.ts'
import { HTML_REPLAY_FORMAT } from './html-replay/definition.ts'
import { HUGGINGGPT_FORMAT } from './hugginggpt/definition.ts'
import { LLM_COMPILER_FORMAT } from './llm-compiler/definition.ts'
import { MERMAID_FORMAT } from './mermaid/definition.ts'
import { OTLP_FORMAT } from './otlp/definition.ts'
import { PLAN_FORMAT, REPLY_FORMAT } from './plan/definition.ts'
import { REWOO_FORMAT } from './rewoo/definition.ts'
import { RUN_FILE_FORMAT } from './run-file/definition.ts'
import type { FormatDefinition, FormatReader, FormatWriter } from './shared/format-definition.ts'
import { TASKBENCH_FORMAT } from './taskbench/definition.ts'

/** Every format, in the order of detection and of the lists in help and error messages. */
const FORMATS = [
  PLAN_FORMAT,
  MERMAID_FORMAT,
  OTLP_FORMAT,
  HTML_REPLAY_FORMAT,
  RUN_FILE_FORMAT,
  TASKBENCH_FORMAT,
  DAGBENCH_FORMAT,
  HUGGINGGPT_FORMAT,
  REWOO_FORMAT,
  LLM_COMPILER_FORMAT,
  REPLY_FORMAT,
] as const

type RegisteredFormat = (typeof FORMATS)[number]

/** The name of a format that can be read. */
export type Format = Extract<RegisteredFormat, { reader: object }>['name']
/** The name of a format that can be written. */
export type Target = Extract<RegisteredFormat, { writer: object }>['name']

export const IMPORT_FORMATS = FORMATS.flatMap((format): Format | [] => ('reader' in format ? format.name : []))
export const EXPORT_TARGETS = FORMATS.flatMap((format): Target | [] => ('writer' in format ? format.name : []))

function getDefinition(name: Format | Target): FormatDefinition {
  return FORMATS.find((format) => format.name === name)!
}

export function getFormatLabel(name: Format | Target): string {
  return getDefinition(name).label
}

export function getReader(format: Format): FormatReader {
  return getDefinition(format).reader!
}

export function getWriter(target: Target): FormatWriter {
  return getDefinition(target).writer!
}

/** The maximum file size in bytes. For a trace, it is slightly below the maximum string length of JavaScript engines. */
const SIZE_LIMITS: Record<FormatReader['content'], number> = {
  'native-plan': LIMITS.jsonPlan,
  plan: LIMITS.jsonPlan,
  run: LIMITS.runFile,
  trace: 500 * 2 ** 20,
}

export function getSizeLimit(format: Format): number {
  return SIZE_LIMITS[getReader(format).content]
}
