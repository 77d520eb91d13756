import type { FormatDefinition } from '../shared/format-definition.ts'

const PREAMBLE_PATTERN = /^\s*---[ \t]*\r?\n[^]*?\n---|%%\{[^%]*\}%%|%%.*/g
const HEADER_PATTERN = /^\s*(flowchart(-elk)?|graph)([ \t]+(T[BD]|BT|LR|RL|[<>^v])(?!\w)|[ \t]*([;\r\n]|$))/
const FENCE_PATTERN = /^[ \t]*(```|~~~)+[ \t]*mermaid\b/m

export const MERMAID_FORMAT = {
  name: 'mermaid',
  label: 'Mermaid',
  reader: {
    content: 'plan',
    detection: {
      matchesText: (head) => HEADER_PATTERN.test(head.replace(PREAMBLE_PATTERN, '')) || FENCE_PATTERN.test(head),
    },
    loadImporter: async () => (await import('./read.ts')).readMermaid,
  },
  writer: {
    source: 'plan',
    extension: 'mmd',
    includesContent: 'never',
    write: async (plan, run) => [(await import('./write.ts')).writeMermaid(plan, run)],
  },
} as const satisfies FormatDefinition
