import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const HEADLESS_SHELL_NAMES = ['chromium-headless-shell', 'chrome-headless-shell']
const EXECUTABLE_NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
]

function findExecutable(names) {
  const directories = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync)
}

/** Returns the path of Chrome or Chromium from CHROME_PATH or PATH, or undefined to use Playwright's browser. */
export function findBrowser() {
  return process.env.CHROME_PATH || findExecutable(EXECUTABLE_NAMES)
}

/** Like `findBrowser`, but prefers the headless shell, which runs the tests in about 30% less processor time. */
export function findTestBrowser() {
  return process.env.CHROME_PATH || findExecutable([...HEADLESS_SHELL_NAMES, ...EXECUTABLE_NAMES])
}
