import { defineConfig } from '@playwright/test'
import baseConfig from '../../playwright.config.ts'

// Separate from `npm test`, because each test installs from the registry.
export default defineConfig(baseConfig, {
  testDir: '.',
  outputDir: '../../test-results/package',
  timeout: 900_000,
  workers: 1,
})
