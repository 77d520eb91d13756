import { BaseSequencer } from 'vitest/node'

/** Vitest has no durations in a fresh clone and sorts by file size, which would start these small, slow files last. */
const SLOW_FILES = ['property/scheduler', 'scheduler/limits', 'scheduler/blocked-thread', 'cli/crash-recovery']

const isSlow = ({ moduleId }) => SLOW_FILES.some((name) => moduleId.endsWith(`/test/${name}.test.ts`))

export class SlowFirstSequencer extends BaseSequencer {
  override async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => Number(isSlow(b)) - Number(isSlow(a)))
  }
}
