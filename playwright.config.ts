import { defineConfig } from '@playwright/test'
import { findTestBrowser } from './scripts/find-browser.js'

export default defineConfig({
  testDir: 'test/browser',
  testMatch: '*.spec.ts',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  workers: 2,
  fullyParallel: true,
  // A test that passes only on retry is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 20_000,
    // Actions wait for CSS transitions to end.
    reducedMotion: 'reduce',
    launchOptions: { executablePath: findTestBrowser() },
  },
})
