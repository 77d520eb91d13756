import type { FormatDefinition } from '../shared/format-definition.ts'

export const DAGBENCH_FORMAT = {
  name: 'dagbench',
  label: 'DAGBench',
  reader: {
    content: 'plan',
    detection: { jsonKeys: [['task_graph'], ['network']] },
    loadImporter: async () => (await import('./read.ts')).readDagBench,
  },
} as const satisfies FormatDefinition
