import type { FormatDefinition } from '../shared/format-definition.ts'

const STEP_PATTERN = /^.{0,2000}?#E\d+\s*=\s*[^\s[][^\n[]{0,100}\[/m

export const REWOO_FORMAT = {
  name: 'rewoo',
  label: 'ReWOO',
  reader: {
    content: 'plan',
    detection: { matchesText: (head) => STEP_PATTERN.test(head) },
    loadImporter: async () => (await import('./read.ts')).readRewoo,
  },
} as const satisfies FormatDefinition
