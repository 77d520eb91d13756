import type { FormatDefinition } from '../shared/format-definition.ts'

export const TASKBENCH_FORMAT = {
  name: 'taskbench',
  label: 'TaskBench',
  reader: {
    content: 'plan',
    detection: {
      jsonKeys: [['task_nodes'], ['task_links'], ['task_steps'], ['user_request'], ['result.task_nodes']],
      occursInReplies: true,
    },
    loadImporter: async () => (await import('./read.ts')).readTaskBench,
  },
} as const satisfies FormatDefinition
