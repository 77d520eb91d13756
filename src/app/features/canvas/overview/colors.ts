import type { OverviewStatus } from '../../../../core/log/display-status.ts'

export type PaintStatus = OverviewStatus | 'planned'

/** Statuses in ascending priority, so that the most important is on top where boxes overlap. */
export const PAINT_ORDER: readonly PaintStatus[] = [
  'planned',
  'pending',
  'skipped',
  'cancelled',
  'done',
  'blocked',
  'running',
  'paused',
  'degraded',
  'failed',
]

const COLOR_NAMES = [...PAINT_ORDER, 'accent', 'line', 'frame', 'text', 'light-text'] as const

export type OverviewColors = Record<(typeof COLOR_NAMES)[number], string>

const colorsByTheme = new Map<string, OverviewColors>()

/** Resolves the `--far-*` CSS variables to color values that a 2D canvas context accepts. */
export function getOverviewColors(canvas: HTMLCanvasElement): OverviewColors {
  const theme = `${document.documentElement.dataset.theme} ${matchMedia('(prefers-color-scheme: dark)').matches}`
  const resolveColor = (name: string): [string, string] => {
    canvas.style.color = `var(--far-${name})`
    return [name, getComputedStyle(canvas).color]
  }
  if (!colorsByTheme.has(theme))
    colorsByTheme.set(theme, Object.fromEntries(COLOR_NAMES.map(resolveColor)) as OverviewColors)
  return colorsByTheme.get(theme)!
}
