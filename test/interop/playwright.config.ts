import { defineConfig } from '@playwright/test'
import baseConfig from '../../playwright.config.ts'

// Separate from `npm test`, because these tests need programs that are not on npm.
export default defineConfig(baseConfig, { testDir: '.', outputDir: '../../test-results/interop', timeout: 180_000 })
