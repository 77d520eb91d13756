import type { FormatDefinition } from '../shared/format-definition.ts'

export const OTLP_FORMAT = {
  name: 'otlp',
  label: 'OTLP',
  reader: {
    content: 'trace',
    detection: {
      jsonKeys: [
        ['resourceSpans'],
        ['resource_spans'],
        // The envelopes of Tempo and Jaeger.
        ['batches'],
        ['trace.resourceSpans'],
        ['result.resourceSpans'],
      ],
    },
    loadImporter: async () => (await import('./import.ts')).importOtlp,
  },
  writer: {
    source: 'run',
    extension: 'otlp.json',
    includesContent: 'optional',
    write: async (run, options) => [(await import('./write.ts')).writeOtlp(run, options)],
  },
} as const satisfies FormatDefinition
