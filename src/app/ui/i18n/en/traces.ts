export default {
  'traces.library': 'dagscope library',
  'traces.connectTitle': 'Watch your agent',
  'traces.libraryHint': 'Pass this option to a run, or this flag to the command line, and the run appears here live.',
  'traces.otlpHint':
    'Start any program that exports OpenTelemetry traces with these variables. Each span shows here as it ends.',
  'traces.tokenHint':
    'The token changes each time dagscope starts. Keep it secret: it also grants access to the tools and the file that the server provides to this page.',
  'traces.noServerHint':
    'To receive runs, start dagscope on your machine and open the address that it prints. A saved OTLP JSON file can be dropped on this page as it is.',
  'traces.inOtherTab': 'In another tab',
  'traces.fromProgram': 'From a program',
  'traces.imported': 'Imported trace',
  'traces.inferredOrderHint':
    'The trace has no links there, so the order is inferred from when spans started and ended.',
  'traces.inferredOrder': 'Order inferred',
  'traces.span': 'Span',
} as const
