import { CancellationScope, sleep } from '@temporalio/workflow'

// Polyfills for the globals that the runtime needs and that differ in Temporal's sandbox. Each workflow has its own
// globals.
Object.assign(globalThis, {
  // Used to generate a new run's id and seed. In the sandbox, `Math.random` is deterministic on replay.
  crypto: { getRandomValues: (words: Uint32Array) => words.map(() => Math.random() * 2 ** 32) },

  // The SDK's `clearTimeout` sends a cancel command even for an undefined handle or a timer that has already fired.
  setTimeout(callback: () => void, ms: number): CancellationScope {
    const scope = new CancellationScope()
    scope.run(() => sleep(Math.max(1, ms))).then(callback, () => {})
    return scope
  },
  clearTimeout: (scope: CancellationScope | undefined) => scope?.cancel(),
})
