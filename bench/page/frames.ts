import type { Page } from '@playwright/test'
import { computeLayeredLayout } from '../../src/plan/layered-layout.ts'
import { SHAPES, type Dependencies } from '../graphs.ts'
import { getMedian } from '../measure.ts'
import { toBlocks } from '../layout-metrics.ts'
import { writeScratchFile } from '../scratch.ts'
import { printTable, type TableCell } from '../table.ts'
import { browser, DAGSCOPE_URL, openPage, servePeer } from './harness.ts'
import {
  findNode,
  measureFps,
  exposeTimelineSeek,
  openFile,
  createPagePlan,
  clickButton,
  runSimulation,
  type FrameWorkload,
} from './page-actions.ts'

const MEASURE_MS = 1000
const ROUNDS = 3
/** Above this node count, the plain React Flow page takes minutes. */
const MAX_PEER_NODES = 2000
const PEER_URL = await servePeer()

async function measureMedianFps(page: Page, motion: FrameWorkload): Promise<number> {
  await measureFps(page, motion, MEASURE_MS / 2)
  const rates: number[] = []
  while (rates.length < ROUNDS) rates.push(await measureFps(page, motion, MEASURE_MS))
  return getMedian(rates)
}

async function measureRates(page: Page): Promise<[number, number]> {
  const rates: [number, number] = [await measureMedianFps(page, 'statuses'), await measureMedianFps(page, 'pan')]
  await page.close()
  return rates
}

async function openDagscopePage(graph: Dependencies, isZoomedIn: boolean): Promise<Page> {
  const page = await openPage(DAGSCOPE_URL)
  await openFile(page, writeScratchFile('plan.json', JSON.stringify(createPagePlan(graph))))
  await runSimulation(page)
  await (isZoomedIn ? findNode(page, `n${graph.length >> 1}`) : clickButton(page, 'Fit to view'))
  await exposeTimelineSeek(page)
  return page
}

async function openPeerPage(graph: Dependencies, isZoomedIn: boolean, size: object): Promise<Page> {
  const page = await openPage(PEER_URL)
  const nodes = computeLayeredLayout(toBlocks(graph)).map((position, index) => ({
    id: `n${index}`,
    type: 'card',
    position,
    data: { done: false },
  }))
  const edges = graph.flatMap((after, to) =>
    after.map((from) => ({ id: `${from}-${to}`, source: `n${from}`, target: `n${to}` })),
  )
  await page.evaluate((args) => Reflect.get(window, 'show')(...args), [nodes, edges, size, isZoomedIn])
  await page.locator('.react-flow__edge').first().waitFor({ state: 'attached' })
  return page
}

const empty = await openPage('about:blank')
const emptyRate = await measureMedianFps(empty, 'none')
await empty.close()

const rows: TableCell[][] = []
for (const size of [200, 2000, 10_000]) {
  for (const isZoomedIn of [false, true]) {
    const graph = SHAPES.Layered(size)
    const page = await openDagscopePage(graph, isZoomedIn)
    const area = (await page.locator('.canvas').boundingBox())!
    const dagscopeRates = await measureRates(page)
    const peerRates =
      size <= MAX_PEER_NODES ? await measureRates(await openPeerPage(graph, isZoomedIn, area)) : undefined
    const cells = dagscopeRates.flatMap((fps, index) => [
      fps,
      peerRates?.[index] ?? '–',
      peerRates ? fps / peerRates[index]! : '–',
    ])
    rows.push([size, isZoomedIn ? 'Close' : 'Whole', ...cells])
  }
}
printTable(
  `Frames a second, where an empty page has ${emptyRate.toFixed(1)}`,
  ['Nodes', 'View', 'Statuses', 'Plain', 'Ratio', 'Panning', 'Plain', 'Ratio'],
  rows,
)
await browser.close()
