const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 } as const
type DurationUnit = keyof typeof UNIT_MS

export const DURATION_PATTERN: RegExp = /^(\d+(?:\.\d+)?|\.\d+) ?(ms|s|m|h)$/
export const RATE_PATTERN: RegExp = /^([1-9]\d*) ?\/ ?(\d+)?(ms|s|m|h)$/

export type Duration = string | 0

export interface RateLimit {
  calls: number
  windowMs: number
}

/** Rounds `ms` to six decimal places, so that floating-point error does not make equal times differ. */
export function roundMs(ms: number): number {
  return Math.round(ms * 1e6) / 1e6
}

export function parseDurationMs(duration: Duration): number {
  const match = DURATION_PATTERN.exec(String(duration))
  return match ? roundMs(Number(match[1]) * UNIT_MS[match[2] as DurationUnit]) : 0
}

export function parseRate(rate: string): RateLimit {
  const [, calls, units = '1', unit] = RATE_PATTERN.exec(rate)!
  return { calls: Number(calls), windowMs: Number(units) * UNIT_MS[unit as DurationUnit] }
}

export function formatMs(ms: number): string {
  if (ms < 9.95) return `${Number(ms.toFixed(1))} ms`
  if (ms < 999.5) return `${Math.round(ms)} ms`
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 2 : 1))} s`
  const seconds = Math.round(ms / 1000)
  return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ''}`
}
