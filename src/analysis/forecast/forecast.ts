import { sampleUniform } from '../../core/scheduler/random.ts'
import { RunState } from '../../core/log/run-state.ts'
import type { CompiledPlan } from '../../plan/check.ts'
import { roundMs } from '../../plan/values/duration.ts'
import { beginRun, createRunState } from '../../runtime/run.ts'
import type { Tools } from '../../runtime/tool.ts'
import { MAX_FORECAST_RUNS } from './limits.ts'
import { NodeRateCounter, type NodeRates } from './node-rate-counter.ts'

const YIELD_INTERVAL_MS = 25

export interface ForecastOptions {
  runs: number
  seed?: number | undefined
  input?: unknown
  /** Never called. A tool's `idempotent` flag determines its default number of attempts. */
  tools?: Tools | undefined
  /** The model for a `think` node that specifies none. Used to apply `settings.limits`. */
  defaultModel?: string | undefined
  /** Aborting this signal rejects the forecast with `signal.reason`. */
  signal?: AbortSignal | undefined
  onProgress?: ((completedCount: number) => void) | undefined
}

export interface Forecast {
  simulated: true
  runs: number
  /** The fraction of runs that ended as `done` or `degraded`. */
  success_rate: number
  /** Computed over all runs, including failed ones. */
  duration_ms: { mean: number; p50: number; p95: number; p99: number }
  nodes: Record<string, NodeRates>
  /** Run durations in sample order, so that two forecasts with the same seed can be compared pairwise. */
  durations: number[]
  slowest_seed: number
  failing_seed: number | null
}

/**
 * Returns the seed with which a simulated run reproduces sample `index`. Adjacent values of `seed` share no samples.
 */
export function sampleSeed(seed: number, index: number): number {
  return index === 0 ? seed : sampleUniform(seed, '', 0, 'spread') * 2 ** 32 + index
}

/** Simulates `compiled` `options.runs` times and returns aggregate statistics. */
export async function computeForecast(compiled: CompiledPlan, options: ForecastOptions): Promise<Forecast> {
  const { runs, seed, input, tools, defaultModel, signal, onProgress } = options
  if (!Number.isInteger(runs) || runs < 1 || runs > MAX_FORECAST_RUNS)
    throw new RangeError(`runs must be an integer from 1 to ${MAX_FORECAST_RUNS.toLocaleString('en')}, not ${runs}.`)
  const { header } = createRunState(compiled, { simulate: true, seed, input })
  const nodeCounter = new NodeRateCounter()
  const durations: number[] = []
  const failedSeeds: number[] = []
  let yieldAt = performance.now() + YIELD_INTERVAL_MS
  for (let index = 0; index < runs; index++) {
    const state = new RunState({ ...header, seed: sampleSeed(header.seed, index) }, compiled)
    await beginRun(state, { tools, defaultModel, signal }).result
    signal?.throwIfAborted()
    durations.push(state.time)
    if (state.status !== 'done' && state.status !== 'degraded') failedSeeds.push(state.header.seed)
    nodeCounter.addRun(state)
    if (performance.now() < yieldAt || index === runs - 1) continue
    onProgress?.(index + 1)
    await new Promise((resolve) => setTimeout(resolve))
    yieldAt = performance.now() + YIELD_INTERVAL_MS
  }
  onProgress?.(runs)

  const sorted = Float64Array.from(durations).sort()
  const getPercentile = (percent: number): number => sorted[Math.ceil((percent * runs) / 100) - 1]!
  const mean = roundMs(durations.reduce((sum, ms) => sum + ms) / runs)
  return {
    simulated: true,
    runs,
    success_rate: (runs - failedSeeds.length) / runs,
    duration_ms: { mean, p50: getPercentile(50), p95: getPercentile(95), p99: getPercentile(99) },
    nodes: nodeCounter.getRates(),
    durations,
    slowest_seed: sampleSeed(header.seed, durations.indexOf(getPercentile(100))),
    failing_seed: failedSeeds[0] ?? null,
  }
}
