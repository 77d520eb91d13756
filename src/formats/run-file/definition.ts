import { RUN_FORMAT } from '../../core/log/events.ts'
import type { FormatDefinition } from '../shared/format-definition.ts'

const HEADER_PATTERN = new RegExp(String.raw`^\s*\{.*"format"\s*:\s*"${RUN_FORMAT}"`)

export function isRunFile(text: string): boolean {
  return HEADER_PATTERN.test(text.slice(0, 1000))
}

export const RUN_FILE_FORMAT = {
  name: 'run',
  label: 'dagscope run',
  reader: {
    content: 'run',
    detection: { hasSignature: isRunFile },
    loadImporter: async () => (await import('./conversion.ts')).importRunFile,
  },
  writer: {
    source: 'run',
    extension: 'jsonl',
    includesContent: 'always',
    write: async (run) => (await import('./conversion.ts')).exportRunFile(run),
  },
} as const satisfies FormatDefinition
