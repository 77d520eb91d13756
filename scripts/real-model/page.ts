import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium, expect } from '@playwright/test'
import { App, startDagscope } from '../../test/browser/app.ts'
import { findBrowser } from '../find-browser.js'

const MODEL_WAIT_OPTIONS = { timeout: 600_000 }

/** In Chromium, generates a plan for the MCP servers with the model, runs it and prints the streamed answer. */
export async function runPromptInBrowser(baseUrl: string, mcp: string, directory: string): Promise<void> {
  writeFileSync(join(directory, 'tea.txt'), 'Oolong steeps for 3 minutes at 90 °C.')
  const { url, stop } = await startDagscope('--mcp', mcp, '--base-url', baseUrl)
  const browser = await chromium.launch({ executablePath: findBrowser() })
  try {
    const page = await browser.newPage()
    const app = new App(page)
    await page.goto(url)
    await page.getByLabel('Planner mode').selectOption('plan')
    await app.submitPrompt(
      `Read the text file ${directory}/tea.txt with files__read_text_file, read the graph with memory__read_graph, then say how long oolong steeps.`,
    )
    await expect(app.getButton('Get the answer')).toBeVisible(MODEL_WAIT_OPTIONS)
    const calls = (await app.downloadNodes()).map(({ tool, agent, type }) => tool ?? agent ?? type)
    console.log(`The plan calls: ${calls.join(', ')}`)
    // A generated plan may call any host, and this script must use only loopback.
    if (!calls.every((call) => /^(files__|memory__|think$)/.test(call)))
      throw new Error('The plan was not run, because it calls tools outside the MCP servers.')

    await app.getButton('Get the answer').click()
    await app.getButton('Allow and run').click()
    const answer = page.getByRole('region', { name: 'Answer' })
    await expect(answer).toHaveAttribute('aria-busy', 'false', MODEL_WAIT_OPTIONS)
    const events = (await app.downloadText('run'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    for (const { type, node, status, error = '' } of events)
      if (type === 'node_settled') console.log(`${node}: ${status} ${error}`)
    const chunkCount = events.filter(({ type }) => type === 'progress').length
    console.log(`The answer, streamed in ${chunkCount} chunks: ${await answer.locator('.prose').innerText()}`)
  } finally {
    await browser.close()
    stop()
  }
}
