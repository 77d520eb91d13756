import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { test as base, expect, type Page } from '@playwright/test'
import { parse } from 'yaml'
import { listenOnMockServer } from '../support/mock-server.ts'

export { expect }

/** Starts the built CLI, as `npm start` does. */
export function startDagscope(...args) {
  return startBin('dist/cli/dagscope.js', ...args)
}

export function startDagscopeOnPort(port, ...args) {
  return spawnCli('dist/cli/dagscope.js', port, args)
}

export function startBin(bin, ...args) {
  return spawnCli(bin, '0', args)
}

async function spawnCli(bin, port, args) {
  const child = spawn(process.execPath, [bin, 'open', ...args, '--port', port, '--no-browser', '--json'])
  const exited = once(child, 'exit')
  const [line] = await once(child.stdout, 'data')
  return { url: JSON.parse(line).url, stop: () => (child.kill(), exited) }
}

/** The page object for the editor. */
export class App {
  constructor(readonly page: Page) {}

  getButton(name) {
    return this.page.getByRole('button', { name, exact: true })
  }

  getNode(id) {
    return this.page.locator(`[data-node-id="${id}"]`)
  }

  getEdge(from, to) {
    return this.page.getByRole('group', { name: `${from} → ${to}`, exact: true })
  }

  getField(label) {
    return this.inspector.getByLabel(label, { exact: true })
  }

  get inspector() {
    return this.page.getByRole('complementary', { name: 'Inspector' })
  }

  get timeline() {
    return this.page.getByRole('slider', { name: 'Timeline' })
  }

  async selectNode(id) {
    await this.getNode(id).locator('.card-name').click()
  }

  async clickMenuItem(trigger, item) {
    await this.getButton(trigger).click()
    await this.page.getByRole('menuitem', { name: item }).first().click()
  }

  async addNode(kind) {
    await this.getButton('Add node').click()
    await this.chooseCommand(kind)
  }

  /** Types `text` in the open command palette and selects the first match. */
  async chooseCommand(text) {
    await this.page.getByRole('dialog').getByRole('combobox').fill(text)
    await this.page.keyboard.press('Enter')
  }

  async openTab(name) {
    await this.page.getByRole('tab', { name }).click()
  }

  async downloadNodes() {
    return parse(await this.downloadText('plan')).nodes
  }

  async openText(content, name = 'plan.yaml') {
    await this.page
      .locator('input[type=file]')
      .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })
  }

  async openPlan(plan) {
    await this.openText(JSON.stringify({ name: 'Under test', ...plan }), 'plan.json')
    await expect(this.page.getByLabel('Title')).toHaveValue(plan.name ?? 'Under test')
  }

  async setSpeed(label) {
    await this.page.getByLabel('Speed').selectOption({ label })
  }

  async runSimulation(status) {
    await this.setSpeed('Max')
    await this.getButton('Run').click()
    await this.expectRun(status)
  }

  async runForReal() {
    await this.page.getByRole('radio', { name: 'Real' }).check()
    await this.getButton('Run').click()
    await this.getButton('Allow and run').click()
  }

  async setModel(baseUrl, key = '') {
    await this.getButton('Settings').click()
    await this.page.getByLabel('Base URL').fill(baseUrl)
    await this.page.getByLabel('API key', { exact: true }).fill(key)
    await this.getButton('Done').click()
  }

  async submitPrompt(text) {
    await this.page.getByRole('textbox', { name: 'Prompt', exact: true }).fill(text)
    await this.getButton('Plan').click()
  }

  async connectNodes(from, to) {
    await this.getNode(from).hover()
    await this.getNode(from).locator('.source').dragTo(this.getNode(to).locator('.target'), { steps: 4 })
  }

  async seekTimeline(ms) {
    await this.timeline.fill(String(ms))
  }

  async downloadText(kind) {
    const download = this.page.waitForEvent('download')
    await this.clickMenuItem('Export', `Save ${kind} as a file`)
    return readFileSync(await (await download).path(), 'utf8')
  }

  async expectRun(status) {
    await expect(this.page.locator('[data-run-status]')).toHaveAttribute('data-run-status', status)
  }

  async expectNodes(statuses) {
    for (const [id, status] of Object.entries(statuses))
      await expect(this.getNode(id)).toHaveAttribute('data-status', status)
  }
}

export const test = base.extend({
  siteUrl: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that this needs from the pattern
    async ({}, provide) => {
      const { url, stop } = await startDagscope()
      await provide(url)
      stop()
    },
    { scope: 'worker' },
  ],

  async app({ page, siteUrl }, provide) {
    const pageErrors = []
    page.on('pageerror', (error) => pageErrors.push(error.message))
    page.on('console', (message) => {
      // Chrome adds an inline style when selected text is replaced. No script causes that violation, so its column is
      // 0.
      const isChromeInternal = message.text().includes('inline style') && message.location().columnNumber === 0
      if (message.text().includes('Content Security Policy') && !isChromeInternal) pageErrors.push(message.text())
    })
    await page.goto(siteUrl)
    await provide(new App(page))
    expect(pageErrors).toEqual([])
  },

  /** Starts mock servers that close when the test ends. */
  // oxlint-disable-next-line no-empty-pattern
  async startMockServer({}, provide) {
    const servers = []
    await provide(async (handleCall, options) => {
      const server = await listenOnMockServer(handleCall, options)
      servers.push(server)
      return server
    })
    for (const server of servers) server.close()
  },
})
