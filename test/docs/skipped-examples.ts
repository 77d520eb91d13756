/**
 * The examples that cannot run offline to their end. Each entry applies to the commands and programs that contain
 * `text`. They are reported as skipped, with `reason` and with `coveredBy`, the suite that tests the same behaviour.
 */
export const SKIPPED_EXAMPLES = [
  { text: 'dagscope open run.jsonl', reason: 'serves until interrupted', coveredBy: 'test/cli/open-file.test.ts' },
  { text: 'dagscope open --base-url', reason: 'serves until interrupted', coveredBy: 'test/browser/planner.spec.ts' },
  { text: 'dagscope open --mcp', reason: 'serves until interrupted', coveredBy: 'test/cli/mcp.test.ts' },
  { text: '--provider ollama', reason: 'needs an Ollama server' },
  { text: '--secret GITHUB_TOKEN', reason: 'calls api.github.com', coveredBy: 'test/cli/access.test.ts' },
  { text: '--temporal localhost', reason: 'needs a Temporal server', coveredBy: 'test/temporal/commands.e2e.ts' },
  { text: 'temporal server start-dev', reason: 'needs Temporal', coveredBy: 'test/temporal/cluster.ts' },
  { text: 'npm install @temporalio/', reason: 'installs packages' },
  { text: 'npm start', reason: 'serves until interrupted' },
  { text: 'npm test', reason: 'would run this suite recursively' },
  { text: 'npm link', reason: 'installs globally', coveredBy: 'test/package/install.spec.ts' },
  { text: 'PROPERTY_PLANS=100000', reason: 'takes minutes', coveredBy: 'test/property/scheduler.test.ts' },
  { text: 'export OTEL_', reason: "configures the reader's program", coveredBy: 'test/traces/server.test.ts' },
  { text: "page: 'http://127.0.0.1:4717", reason: 'needs an open page', coveredBy: 'test/traces/server.test.ts' },
]

/** Returns why the command or program `code` is skipped, or undefined if it must run. */
export function findSkipReason(code) {
  const entry = SKIPPED_EXAMPLES.find(({ text }) => code.includes(text))
  return entry && `${entry.reason}; ${entry.coveredBy ? `covered by ${entry.coveredBy}` : 'not covered elsewhere'}`
}
