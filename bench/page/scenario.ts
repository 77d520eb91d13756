import { setTimeout as sleep } from 'node:timers/promises'
import { SHAPES } from '../graphs.ts'
import { writeScratchFile } from '../scratch.ts'
import { createTraceJson } from '../spans.ts'
import { printTable, type TableCell } from '../table.ts'
import { browser, DAGSCOPE_URL, openPage } from './harness.ts'
import { createScenarioSteps } from './steps.ts'
import { measureAction } from './trace.ts'
import { createPagePlan } from './page-actions.ts'

const SIZES = [30, 1000, 10_000]
const IDLE_MS = 2000
/** V8 collects the scenario's garbage within this time after it ends. */
const GC_WAIT_MS = 15_000

const rows = new Map<string, TableCell[]>()
const appendCells = (step: string, ...cells: TableCell[]): unknown =>
  rows.set(step, [...(rows.get(step) ?? [step]), ...cells])
const idle: TableCell[][] = []
for (const size of SIZES) {
  const page = await openPage(DAGSCOPE_URL)
  await page.locator('[data-node-id]').first().waitFor()
  const file = writeScratchFile('plan.json', JSON.stringify(createPagePlan(SHAPES.Layered(size))))
  const trace = writeScratchFile('trace.json', createTraceJson('Steps of nine model calls', size))
  for (const [name, step] of Object.entries(createScenarioSteps(page, file, `n${size >> 1}`, trace))) {
    const { wallMs, tasks } = await measureAction(page, step)
    appendCells(name, Math.round(wallMs), Math.round(tasks[0]!))
  }
  await sleep(GC_WAIT_MS)
  const { tasks } = await measureAction(page, () => sleep(IDLE_MS))
  idle.push([size, tasks.reduce((sum, ms) => sum + ms)])
  await page.close()
}
printTable(
  'An editing and debugging scenario, in ms',
  ['Step', ...SIZES.flatMap((size) => [`${size.toLocaleString('en')} nodes`, 'Longest task'])],
  [...rows.values()],
)
printTable('Idle', ['Nodes', `Work in ${IDLE_MS / 1000} s, ms`], idle)
await browser.close()
