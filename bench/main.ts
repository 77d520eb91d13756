import { execFileSync } from 'node:child_process'
import { cpus } from 'node:os'

/**
 * Each section is a script that prints its tables. It runs in its own process, so that it shares no heap or JIT state.
 */
const SECTIONS: Record<string, string> = {
  scheduling: 'scheduling.ts',
  langgraph: 'langgraph.ts',
  latency: 'latency.ts',
  memory: 'memory.ts',
  loops: 'loops.ts',
  forecast: 'forecast.ts',
  layout: 'layout.ts',
  frames: 'page/frames.ts',
  scenario: 'page/scenario.ts',
  seek: 'page/seek.ts',
  load: 'page/first-load.ts',
  features: 'features.ts',
  traces: 'traces.ts',
  limits: 'limits.ts',
}

function runNode(...args: string[]): void {
  execFileSync(process.execPath, args, { cwd: new URL('.', import.meta.url), stdio: 'inherit' })
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)
const unknown = names.find((name) => !Object.hasOwn(SECTIONS, name))
if (unknown !== undefined) {
  console.error(`Unknown section "${unknown}". Expected one of: ${Object.keys(SECTIONS).join(', ')}.`)
  process.exit(2)
}
runNode('../scripts/install-missing.js')
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}.`)
for (const name of names) runNode('--import', 'tsx', '--expose-gc', SECTIONS[name]!)
