import type { Page } from '@playwright/test'
import {
  waitForRunEnd,
  findNode,
  measureFps,
  exposeTimelineSeek,
  openFile,
  clickButton,
  runSimulation,
} from './page-actions.ts'

async function dragMouse(page: Page, x: number, y: number): Promise<void> {
  await page.mouse.move(x, y)
  await page.mouse.down()
  await page.mouse.move(x + 90, y + 45, { steps: 8 })
  await page.mouse.up()
}

async function exportFile(page: Page, kind: string): Promise<string> {
  const download = page.waitForEvent('download')
  await clickButton(page, 'Export')
  await page.locator('[role=menuitem]', { hasText: `Save ${kind} as a file` }).click()
  return (await download).path()
}

async function pressKeys(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key)
}

/** Returns the steps of one editing scenario. `id` is a node in the middle of the plan in `file`. */
export function createScenarioSteps(
  page: Page,
  file: string,
  id: string,
  trace: string,
): Record<string, () => Promise<unknown>> {
  const card = page.locator(`[data-node-id="${id}"] .card-name`)
  let runFile = ''
  return {
    'Open a plan': () => openFile(page, file),
    'Pan, with the minimap': () => clickButton(page, 'Minimap').then(() => measureFps(page, 'pan', 300)),
    async Zoom() {
      await page.mouse.move(560, 330)
      for (let tick = 0; tick < 12; tick++) await page.mouse.wheel(0, -240)
    },
    'Find and select': () => findNode(page, id),
    async 'Drag a node'() {
      await card.hover()
      const { x, y } = (await card.boundingBox())!
      await dragMouse(page, x + 20, y + 8)
    },
    'Type five letters': () => page.locator('.inspector input').first().pressSequentially('Named'),
    'Undo twice': () => pressKeys(page, 'Escape', 'Control+z', 'Control+z'),
    'Delete, and undo': () => pressKeys(page, 'Delete', 'Control+z'),
    'Delete all, and undo': () => pressKeys(page, 'Control+a', 'Delete', 'Control+z', 'Escape'),
    'Save the plan': () => exportFile(page, 'plan'),
    'Run, with the Gantt': () => clickButton(page, 'Fit to view').then(() => runSimulation(page)),
    Scrub: () => exposeTimelineSeek(page).then(() => measureFps(page, 'statuses', 300)),
    async 'Open the events and the Gantt'() {
      await clickButton(page, 'To the end')
      for (const tab of ['Events', 'Gantt']) await clickButton(page, tab)
    },
    Why: () => findNode(page, id).then(() => page.locator('.why').waitFor()),
    async Fork() {
      for (const label of ['Fork', 'Start the fork']) await clickButton(page, label)
      await page.locator('.run-list .fork').waitFor()
      await waitForRunEnd(page)
    },
    async Compare() {
      await clickButton(page, 'Compare')
      await page.locator('.diff-table').waitFor()
      await clickButton(page, 'Close')
    },
    'Save the run': async () => (runFile = await exportFile(page, 'run')),
    async 'Open a run'() {
      await page.locator('.run-list .fork [aria-label="Delete from history"]').dispatchEvent('click')
      await page.locator('.run-list .fork').waitFor({ state: 'detached' })
      await page.locator('input[type=file]').setInputFiles(runFile)
      await page.locator('.run-list .fork').waitFor()
    },
    async 'Reload a paused run, and resume'() {
      await page.locator('select[aria-label=Speed]').selectOption({ label: '1×' })
      for (const label of ['Run', 'Pause']) await clickButton(page, label)
      await page.locator('[data-run-status=paused]').waitFor()
      await page.reload()
      await page.locator('select[aria-label=Speed]').selectOption({ label: 'Max' })
      await clickButton(page, 'Resume')
      await waitForRunEnd(page)
    },
    async 'Forecast of 200 runs'() {
      await clickButton(page, 'Forecast')
      await page.locator('select[aria-label="Simulated runs"]').selectOption({ index: 0 })
      await clickButton(page, 'Make a forecast')
      await page.locator('.forecast-results').waitFor()
    },
    'Open a trace': () => openFile(page, trace, 'agent'),
  }
}
