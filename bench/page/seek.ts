import { run, writeRun } from '../../dist/lib/index.js'
import { SHAPES } from '../graphs.ts'
import { getMedian } from '../measure.ts'
import { writeScratchFile } from '../scratch.ts'
import { printTable, type TableCell } from '../table.ts'
import { browser, DAGSCOPE_URL, openPage } from './harness.ts'
import { measureAction } from './trace.ts'
import { findNode, exposeTimelineSeek, createPagePlan, clickButton } from './page-actions.ts'

const NODE_COUNT = 10_000
const SEEK_COUNT = 60

/** Returns the durations of `count` frames in milliseconds, each with a seek to a distant timestamp. */
async function measureSeeks(count: number): Promise<number[]> {
  const times: number[] = []
  for (let last = await new Promise(requestAnimationFrame); times.length < count;) {
    Reflect.get(window, 'finish')((times.length * 0.618) % 1)
    const now = await new Promise(requestAnimationFrame)
    times.push(now - last)
    last = now
  }
  return times
}

const rows: TableCell[][] = []
for (const attempts of [5, 50]) {
  const { name, nodes } = createPagePlan(SHAPES.Layered(NODE_COUNT))
  const failures = Array.from({ length: attempts - 1 }, () => ({ error: 'busy' }))
  const retried = nodes.map((node) => ({
    ...node,
    retry: { max_attempts: attempts, max_delay: '1s' },
    simulate: { latency: '100ms', attempts: [...failures, { output: 1 }] },
  }))
  const { result, log } = run({ name, settings: { concurrency: NODE_COUNT }, nodes: retried }, { simulate: true })
  await result
  const file = writeScratchFile('run.jsonl', writeRun(log))
  const page = await openPage(DAGSCOPE_URL)
  const openCost = await measureAction(page, async () => {
    await page.locator('input[type=file]').setInputFiles(file)
    await page.locator('.run-list li').waitFor()
  })
  await exposeTimelineSeek(page)
  const frames: number[] = []
  for (const setViewport of [() => clickButton(page, 'Fit to view'), () => findNode(page, `n${NODE_COUNT / 2}`)]) {
    await setViewport()
    await page.evaluate(measureSeeks, SEEK_COUNT)
    frames.push(getMedian(await page.evaluate(measureSeeks, SEEK_COUNT)))
  }
  rows.push([log.events.length, Math.round(openCost.wallMs), Math.round(openCost.tasks[0]!), ...frames])
  await page.close()
}
printTable('Seeking', ['Events', 'Opening, ms', 'Longest task', 'A frame, whole view', 'A frame, close view'], rows)
await browser.close()
