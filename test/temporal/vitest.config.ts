import { defineConfig } from 'vitest/config'

// Files run sequentially, because each starts a server and workers that saturate two cores.
export default defineConfig({
  test: {
    include: ['test/temporal/*.e2e.ts'],
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000, interval: 100 } },
  },
})
