import type { FormatDefinition } from '../shared/format-definition.ts'

const STEP_PATTERN = /^[ \t]*\d+\.[ \t]+[\p{L}_][\p{L}\p{N}_.-]*\(/mu

export const LLM_COMPILER_FORMAT = {
  name: 'llmcompiler',
  label: 'LLMCompiler',
  reader: {
    content: 'plan',
    detection: { matchesText: (head) => STEP_PATTERN.test(head) },
    loadImporter: async () => (await import('./read.ts')).readLlmCompiler,
  },
} as const satisfies FormatDefinition
