export type BenchmarkSubject = () => unknown

export interface MeasureOptions {
  warmUpMs?: number
  minRounds?: number
  measureMs?: number
}

/** A fast subject is repeated for this long per sample, so that the sample includes its own garbage collection. */
const MIN_SAMPLE_MS = 25

/** Returns the mean duration of one call of `subject` in milliseconds, over at least `minDurationMs`. */
async function measureSample(subject: BenchmarkSubject, minDurationMs: number): Promise<number> {
  const start = performance.now()
  let callCount = 0
  do {
    await subject()
    callCount++
  } while (performance.now() - start < minDurationMs)
  return (performance.now() - start) / callCount
}

/**
 * Returns the median duration of each of `subjects` in milliseconds. Samples are interleaved, so that machine load
 * affects all equally.
 */
export async function measureMedians<const Subjects extends readonly BenchmarkSubject[]>(
  subjects: Subjects,
  { warmUpMs = 300, minRounds = 7, measureMs = 1500 }: MeasureOptions = {},
): Promise<{ -readonly [Index in keyof Subjects]: number }> {
  for (const subject of subjects) await measureSample(subject, warmUpMs)
  const times = subjects.map((): number[] => [])
  const deadline = performance.now() + measureMs
  for (let round = 0; round < minRounds || performance.now() < deadline; round++)
    for (const [index, subject] of subjects.entries()) times[index]!.push(await measureSample(subject, MIN_SAMPLE_MS))
  return times.map(getMedian) as { -readonly [Index in keyof Subjects]: number }
}

export function getMedian(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!
}
