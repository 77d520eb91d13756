import type { Page } from '@playwright/test'
import type { Dependencies } from '../graphs.ts'

/** Returns a plan in which each node references its first dependency and has its own simulated latency. */
export function createPagePlan(dependencies: Dependencies, name = 'Measured'): { name: string; nodes: object[] } {
  const nodes = dependencies.map((after, index) => ({
    id: `n${index}`,
    tool: 'work',
    depends_on: after.map((before) => `n${before}`),
    params: { from: after.length ? `{{ $.n${after[0]} }}` : null },
    simulate: { latency: `${100 + ((index * 37) % 100)}ms`, output: index },
  }))
  return { name, nodes }
}

// Uses CSS selectors, because a query by role would itself be a long task in the page.

export function clickButton(page: Page, label: string): Promise<void> {
  return page.locator(`button:is([aria-label="${label}"], :text-is("${label}")):visible`).first().click()
}

export async function openFile(page: Page, file: string, name = 'Measured'): Promise<void> {
  await page.locator('input[type=file]').setInputFiles(file)
  await page.locator(`.plan-name[value="${name}"]`).waitFor()
}

export async function waitForRunEnd(page: Page): Promise<void> {
  await page.locator('[data-run-status]:is([data-run-status=done], [data-run-status=failed])').waitFor()
  await page.locator('button[aria-label=Stop]:disabled').waitFor()
}

export async function runSimulation(page: Page): Promise<void> {
  await page.locator('select[aria-label=Speed]').selectOption({ label: 'Max' })
  await clickButton(page, 'Run')
  await waitForRunEnd(page)
}

export async function findNode(page: Page, id: string): Promise<void> {
  await clickButton(page, 'Find a node')
  await page.locator('dialog input').pressSequentially(id)
  await page.keyboard.press('Enter')
  await page.locator(`[data-node-id="${id}"] .card-name`).waitFor()
}

/** Defines `window.finish(fraction)`, which seeks the timeline, to match the plain React Flow page. */
export function exposeTimelineSeek(page: Page): Promise<void> {
  return page.evaluate(() => {
    const slider = document.querySelector<HTMLInputElement>('input[type=range]')!
    const finish = (fraction: number): void => {
      slider.valueAsNumber = fraction * Number(slider.max)
      slider.dispatchEvent(new Event('input', { bubbles: true }))
    }
    Object.assign(window, { finish })
  })
}

export type FrameWorkload = 'statuses' | 'pan' | 'none'

/** Returns the frame rate over `ms`, while each frame completes another 0.5% of the nodes or pans along a circle. */
export function measureFps(page: Page, workload: FrameWorkload, ms: number): Promise<number> {
  return page.evaluate(
    async ({ workload, ms }) => {
      const pane = document.querySelector('.react-flow__pane')
      const dispatchMouseEvent = (type: string, step: number): unknown => {
        const position = { clientX: 500 + 150 * Math.cos(step / 20), clientY: 300 + 150 * Math.sin(step / 20) }
        return pane!.dispatchEvent(new MouseEvent(type, { ...position, bubbles: true, view: window }))
      }
      if (workload === 'pan') dispatchMouseEvent('mousedown', 0)
      const start = await new Promise(requestAnimationFrame)
      let [frames, now] = [0, start]
      for (; now - start < ms; frames++) {
        if (workload === 'pan') dispatchMouseEvent('mousemove', frames)
        if (workload === 'statuses') Reflect.get(window, 'finish')(0.4 + frames / 200)
        now = await new Promise(requestAnimationFrame)
      }
      if (workload === 'pan') for (const type of ['mousemove', 'mouseup']) dispatchMouseEvent(type, 0)
      return (1000 * frames) / (now - start)
    },
    { workload, ms },
  )
}
