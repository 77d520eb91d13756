import type { Latency } from '../../plan/schema.ts'

export interface LatencySample {
  ms: number
  /** True if the call's end was not observed, so `ms` is only a lower bound. */
  censored: boolean
}

const MIN_SAMPLES_FOR_DISTRIBUTION = 10
const MIN_SAMPLES_FOR_P99 = 100
/** The ratio of a normal distribution's 99th and 90th percentiles. */
const Z_99_OVER_Z_90 = 1.8153

/** Fits a latency to `samples`. Uses `priorMs` if censoring hides the median and `priorMs` exceeds every sample. */
export function fitLatency(samples: readonly LatencySample[], priorMs: number): Latency {
  const sorted = samples.toSorted((a, b) => a.ms - b.ms || Number(a.censored) - Number(b.censored))
  const maxMs = sorted.at(-1)!.ms
  const median = estimateQuantile(sorted, 0.5)
  if (median === undefined) return formatLatency(priorMs > maxMs ? priorMs : 2 * maxMs)
  const uncensoredCount = sorted.filter(({ censored }) => !censored).length
  if (uncensoredCount < MIN_SAMPLES_FOR_DISTRIBUTION || formatLatency(median) === formatLatency(0))
    return formatLatency(median)
  const observedP99 = uncensoredCount >= MIN_SAMPLES_FOR_P99 ? estimateQuantile(sorted, 0.99) : undefined
  const logNormal = median * ((estimateQuantile(sorted, 0.9) ?? maxMs) / median) ** Z_99_OVER_Z_90
  return { median: formatLatency(median), p99: formatLatency(observedP99 ?? Math.max(logNormal, maxMs)) }
}

/**
 * Returns the Kaplan-Meier estimate of the quantile at `probability`, or undefined if too many samples are censored.
 */
function estimateQuantile(sorted: readonly LatencySample[], probability: number): number | undefined {
  let survivalRate = 1
  return sorted.find(({ censored }, index) => {
    if (!censored) survivalRate *= 1 - 1 / (sorted.length - index)
    return survivalRate <= 1 - probability + 1e-9
  })?.ms
}

function formatLatency(ms: number): string {
  return `${Number(ms.toFixed(1))}ms`
}
