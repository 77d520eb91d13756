// Installs a browser for the tests if the machine has none.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { findBrowser } from './find-browser.js'

const runCommand = (command) => execSync(command, { stdio: 'inherit' })

if (!findBrowser() && !existsSync(chromium.executablePath())) {
  // Debian's package also installs the system libraries that a minimal server lacks.
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release'))
    runCommand(
      'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium chromium-headless-shell',
    )
  else runCommand('npx playwright install chromium')
}
