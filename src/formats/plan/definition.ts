import type { FormatDefinition, FormatReader } from '../shared/format-definition.ts'

const NATIVE_PLAN_READER: FormatReader = {
  content: 'native-plan',
  loadImporter: async () => (await import('./conversion.ts')).importPlanFile,
}

export const PLAN_FORMAT = {
  name: 'plan',
  label: 'dagscope',
  reader: NATIVE_PLAN_READER,
  writer: {
    source: 'plan',
    extension: 'yaml',
    includesContent: 'always',
    write: async ({ draft }) => (await import('./conversion.ts')).exportPlanFile(draft!),
  },
} as const satisfies FormatDefinition

/** A native plan inside a model's reply. */
export const REPLY_FORMAT = {
  name: 'reply',
  label: 'a model’s reply',
  reader: NATIVE_PLAN_READER,
} as const satisfies FormatDefinition
