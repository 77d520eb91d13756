import type { FormatDefinition } from '../shared/format-definition.ts'

export const HUGGINGGPT_FORMAT = {
  name: 'hugginggpt',
  label: 'HuggingGPT',
  reader: {
    content: 'plan',
    detection: {
      jsonKeys: [
        ['task', 'dep'],
        ['task', 'args'],
      ],
      occursInReplies: true,
    },
    loadImporter: async () => (await import('./read.ts')).readHuggingGpt,
  },
} as const satisfies FormatDefinition
