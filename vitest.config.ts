import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { planImport } from './scripts/plan-import.js'
import { SlowFirstSequencer } from './test/support/slow-first-sequencer.ts'

/** These tests mock a module or change global state, so they cannot share a worker with other files. */
const ISOLATED_TESTS = ['test/cli/access.test.ts', 'test/project/indexed-db-store.test.ts', 'test/language.test.ts']

export default defineConfig({
  plugins: [planImport],
  test: {
    testTimeout: 30_000,
    // The extra worker uses the time that other tests spend waiting for timers.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirstSequencer },
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: ['test/app/**', ...ISOLATED_TESTS],
          isolate: false,
          restoreMocks: true,
          unstubEnvs: true,
        },
      },
      { extends: true, test: { name: 'isolated', include: ISOLATED_TESTS } },
      {
        extends: true,
        // React's development build would double the time of a component test.
        oxc: { jsx: { development: false } },
        test: {
          name: 'app',
          include: ['test/app/**/*.test.{ts,tsx}'],
          environment: 'jsdom',
          setupFiles: ['fake-indexeddb/auto'],
          isolate: false,
          env: { NODE_ENV: 'production' },
        },
      },
    ],
  },
})
