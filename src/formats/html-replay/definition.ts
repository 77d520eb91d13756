import type { FormatDefinition } from '../shared/format-definition.ts'

export const HTML_REPLAY_FORMAT = {
  name: 'html',
  label: 'HTML replay',
  writer: {
    source: 'run',
    extension: 'html',
    includesContent: 'always',
    write: async (run) => (await import('./write.ts')).writeReplay(run),
  },
} as const satisfies FormatDefinition
