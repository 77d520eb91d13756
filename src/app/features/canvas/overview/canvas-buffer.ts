import type { Box, Size } from '../../../graph/geometry.ts'
import type { SceneEdge } from '../../../graph/scene.ts'
import { getOverviewColors, type OverviewColors } from './colors.ts'

/**
 * A cleared bitmap for one `region` of the scene. Boxes are rounded to whole device pixels, which is fastest and avoids
 * blur.
 */
export class CanvasBuffer {
  readonly context: CanvasRenderingContext2D
  readonly colors: OverviewColors
  /** Device pixels per scene unit, horizontally. */
  readonly scaleX: number
  private readonly scaleY: number

  constructor(
    canvas: HTMLCanvasElement,
    readonly region: Box,
    size: Size,
  ) {
    const [width, height] = [Math.round(size.width * devicePixelRatio), Math.round(size.height * devicePixelRatio)]
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height })
    this.context = canvas.getContext('2d')!
    this.context.clearRect(0, 0, width, height)
    this.colors = getOverviewColors(canvas)
    this.scaleX = width / region.width
    this.scaleY = height / region.height
  }

  /** Converts a scene box to bitmap coordinates, at least `minSize` CSS pixels wide and high. */
  toPixelBox({ x, y, width, height }: Box, minSize = 1.5): Box {
    const [scaledWidth, scaledHeight] = [width * this.scaleX, height * this.scaleY]
    const [pixelWidth, pixelHeight] = [
      Math.max(scaledWidth, minSize * devicePixelRatio),
      Math.max(scaledHeight, minSize * devicePixelRatio),
    ]
    return {
      x: Math.round((x - this.region.x) * this.scaleX - (pixelWidth - scaledWidth) / 2),
      y: Math.round((y - this.region.y) * this.scaleY - (pixelHeight - scaledHeight) / 2),
      width: Math.round(pixelWidth),
      height: Math.round(pixelHeight),
    }
  }

  fillBoxes(boxes: readonly Box[], color: string, minSize?: number): void {
    this.context.fillStyle = color
    let previous: Box | undefined
    for (const box of boxes) {
      const pixelBox = this.toPixelBox(box, minSize)
      if (pixelBox.x !== previous?.x || pixelBox.y !== previous.y)
        this.context.fillRect(pixelBox.x, pixelBox.y, pixelBox.width, pixelBox.height)
      previous = pixelBox
    }
  }

  /** Outlines `boxes` at a distance of `margin` CSS pixels, regardless of the zoom. */
  outlineBoxes(boxes: readonly Box[], color: string, margin: number): void {
    const gap = margin * devicePixelRatio
    this.context.beginPath()
    for (const { x, y, width, height } of boxes.map((box) => this.toPixelBox(box)))
      this.context.roundRect(x - gap, y - gap, width + 2 * gap, height + 2 * gap, gap + 1)
    this.strokePath(color, 1.5)
  }

  /**
   * Draws `edges` as straight lines. If their total length exceeds `maxStrokePixels`, draws a uniform sample, since
   * more would be slow and illegible.
   */
  drawEdges(edges: readonly SceneEdge[], color: string, width: number, maxStrokePixels: number): void {
    const { context, region, scaleX, scaleY } = this
    const getPixelLength = ({ from, to }: SceneEdge): number =>
      Math.min(Math.abs(to.x - from.x - from.width), region.width) * scaleX +
      Math.min(Math.abs(to.y - from.y), region.height) * scaleY
    const visible = edges.filter((edge) => getPixelLength(edge) > 2)
    const stride = Math.ceil(
      visible.reduce((totalLength, edge) => totalLength + getPixelLength(edge) + 10, 0) / maxStrokePixels,
    )
    context.beginPath()
    for (let index = 0; index < visible.length; index += stride) {
      const { from, to } = visible[index]!
      context.moveTo((from.x + from.width - region.x) * scaleX, (from.y + from.height / 2 - region.y) * scaleY)
      context.lineTo((to.x - region.x) * scaleX, (to.y + to.height / 2 - region.y) * scaleY)
    }
    this.strokePath(color, width)
  }

  private strokePath(strokeStyle: string, width: number): void {
    // A line of one device pixel is rasterized many times faster than a wider one.
    Object.assign(this.context, { strokeStyle, lineWidth: width === 1 ? 1 : width * devicePixelRatio })
    this.context.stroke()
  }
}
