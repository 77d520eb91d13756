import { fireEvent } from '@testing-library/react'
import { expect } from 'vitest'
import { parse } from 'yaml'
import { escapeKeys, Locator, pressShortcuts, waitUntil } from './locator.ts'
import './matchers.ts'

const FINAL_STATUSES = ['done', 'degraded', 'failed', 'cancelled']

/** The page object for the editor in `tab`. As a locator, it matches the whole page. */
export class EditorPage extends Locator {
  constructor(readonly tab) {
    super(tab.user, 'page', () => [tab.activate()])
  }

  get workspace() {
    return this.tab.workspace
  }

  get inspector() {
    return this.locator('aside[aria-label=Inspector]')
  }

  get timeline() {
    return this.locator('input[aria-label=Timeline]')
  }

  get dialog() {
    return this.locator('dialog[open]')
  }

  get alert() {
    return this.locator('[role=alert]')
  }

  get title() {
    return this.locator('[aria-label=Title]')
  }

  getButton(name) {
    return this.getByRole('button', { name, exact: true })
  }

  getNode(id) {
    return this.locator(`[data-node-id="${id}"]`)
  }

  getEdge(from, to) {
    return this.locator(`[aria-label="${from} → ${to}"]`)
  }

  getField(label) {
    return this.inspector.getByLabel(label, { exact: true })
  }

  reload() {
    return this.tab.reload()
  }

  /** Presses `shortcuts` at the focus. */
  async press(...shortcuts) {
    this.tab.activate()
    await pressShortcuts(this.user, shortcuts)
  }

  async paste(text) {
    this.tab.activate()
    await this.user.paste(text)
  }

  /** Types `text` at the focus. `\n` is Enter. */
  async type(text) {
    this.tab.activate()
    await this.user.keyboard(escapeKeys(text))
  }

  /** user-event's `readText` needs jsdom's `Blob`, which the harness replaces. */
  async readClipboard() {
    const [item] = await navigator.clipboard.read()
    return (await item.getType('text/plain')).text()
  }

  async selectNode(id) {
    await this.getNode(id).locator('.card-name').click()
  }

  async clickMenuItem(trigger, item) {
    await this.getButton(trigger).click()
    await this.getByRole('menuitem', { name: item }).first().click()
  }

  async addNode(kind) {
    await this.getButton('Add node').click()
    await this.chooseCommand(kind)
  }

  /** Enters `text` in the open command palette and selects the first match. */
  async chooseCommand(text) {
    await this.dialog.getByRole('combobox').fill(text)
    await this.press('Enter')
  }

  async openTab(name) {
    await this.getByRole('tab', { name }).click()
  }

  async openText(content, name = 'plan.yaml') {
    await this.uploadFile(this.locator('#file-input'), content, name)
  }

  async uploadFile(input, content, name) {
    await this.user.upload(await waitUntil(() => input.getElement()), new File([content], name))
  }

  async openPlan(plan) {
    await this.openText(JSON.stringify({ name: 'Under test', ...plan }), 'plan.json')
    await expect(this.title).toHaveValue(plan.name ?? 'Under test')
  }

  async setSpeed(label) {
    await this.getByLabel('Speed').selectOption(label)
  }

  async runSimulation(status) {
    await this.setSpeed('Max')
    await this.getButton('Run').click()
    await this.expectRun(status)
  }

  async runForReal() {
    await this.getByRole('radio', { name: 'Real' }).check()
    await this.getButton('Run').click()
    await this.getButton('Allow and run').click()
  }

  async setModel(baseUrl, key = '') {
    await this.getButton('Settings').click()
    await this.dialog.getByLabel('Base URL').fill(baseUrl)
    await this.dialog.getByLabel('API key', { exact: true }).fill(key)
    await this.getButton('Done').click()
  }

  async submitPrompt(text) {
    await this.getByLabel('Prompt', { exact: true }).fill(text)
    await this.getButton('Plan').click()
  }

  async seekTimeline(ms) {
    fireEvent.change(await this.timeline.waitForActionable(), { target: { value: ms } })
  }

  /** Calls `startDownload`, and returns the name and text of the file that the page then downloads. */
  async captureDownload(startDownload) {
    const { downloads } = this.tab
    const index = downloads.length
    await startDownload()
    await waitUntil(() => expect(downloads.length, 'download count').toBeGreaterThan(index))
    // `Blob.text` would strip a byte order mark.
    return { name: downloads[index].name, text: Buffer.from(await downloads[index].blob.bytes()).toString() }
  }

  exportFile(menuItem) {
    return this.captureDownload(() => this.clickMenuItem('Export', menuItem))
  }

  async downloadText(kind) {
    return (await this.exportFile(`Save ${kind} as a file`)).text
  }

  async downloadNodes() {
    return parse(await this.downloadText('plan')).nodes
  }

  async expectRun(status) {
    await expect(this.locator('[data-run-status]')).toHaveAttribute('data-run-status', status)
    if (!FINAL_STATUSES.includes(status)) return
    // The tab stops hosting a few milliseconds after the last event, which a test can outpace but a user cannot.
    const { host, run } = this.workspace
    await waitUntil(() => expect(host.state.session === run, 'is the run hosted').toBe(false))
  }

  async expectNodes(statuses) {
    for (const [id, status] of Object.entries(statuses))
      await expect(this.getNode(id)).toHaveAttribute('data-status', status)
  }
}
