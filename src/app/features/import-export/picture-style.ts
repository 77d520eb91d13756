const COLOR_NAMES = [
  'sunken',
  'raised',
  'line-strong',
  'edge',
  'text',
  'muted',
  'accent',
  'accent-wash',
  'pending',
  'running',
  'paused',
  'done',
  'degraded',
  'failed',
  'skipped',
  'cancelled',
] as const

export interface Font {
  size: number
  bold?: boolean
  mono?: boolean
}

/** The page's colors and fonts as literal values, so that an exported picture needs no style sheet. */
export class PictureStyle {
  readonly colors: Record<(typeof COLOR_NAMES)[number], string>
  readonly sans: string
  readonly mono: string
  private readonly measureContext = document.createElement('canvas').getContext('2d')!

  constructor() {
    const probe = document.body.appendChild(document.createElement('span'))
    const resolveColor = (name: string): [string, string] => {
      probe.style.color = `var(--${name})`
      return [name, getComputedStyle(probe).color]
    }
    this.colors = Object.fromEntries(COLOR_NAMES.map(resolveColor)) as PictureStyle['colors']
    this.sans = getComputedStyle(probe).fontFamily
    this.mono = getComputedStyle(probe).getPropertyValue('--mono')
    probe.remove()
  }

  measureText(text: string, { size, bold, mono }: Font): number {
    this.measureContext.font = `${bold ? 600 : 400} ${size}px ${mono ? this.mono : this.sans}`
    return this.measureContext.measureText(text).width
  }

  /** Returns `rawText` as one line, truncated to `maxWidth`, without characters that are invalid in XML. */
  truncateText(rawText: string, font: Font, maxWidth: number): string {
    const text = rawText
      .slice(0, 200)
      .toWellFormed()
      .replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, ' ')
    if (this.measureText(text, font) <= maxWidth) return text
    const characters = Array.from(text)
    const truncateTo = (length: number): string => `${characters.slice(0, length).join('').trimEnd()}…`
    let length = 0
    for (let step = 128; step >= 1; step /= 2)
      if (this.measureText(truncateTo(length + step), font) <= maxWidth) length += step
    return truncateTo(length)
  }
}
