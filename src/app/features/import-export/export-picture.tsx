import { startTransition } from 'react'
import { createRoot } from 'react-dom/client'
import { isError } from '../../../plan/problem.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { getBounds } from '../../graph/geometry.ts'
import { buildScene } from '../../graph/scene.ts'
import { reportIfTextInvalid } from '../../state/editing/edit-plan.ts'
import { getPlanTitle } from '../../state/plan-document.ts'
import { getShownRun } from '../../state/visibility.ts'
import type { Workspace } from '../../state/workspace.ts'
import { downloadFile, toFileName } from '../../ui/download.ts'
import { t } from '../../ui/i18n/translate.ts'
import { getStatusLabel } from '../../ui/status.tsx'
import { PictureStyle } from './picture-style.ts'
import { Picture, type PictureProps } from './Picture.tsx'

const MARGIN = { side: 24, top: 56 }
const MIN_WIDTH = 420
const PNG_SCALE = 2
/** The largest bitmap that every browser supports, in pixels. */
const MAX_BITMAP_SIZE = { side: 16_384, area: 2 ** 26 }

/** Returns the props for the current canvas content: the plan, or the run at the timeline cursor. */
function getPictureProps(workspace: Workspace): PictureProps & { name: string | undefined } {
  const { plan, view, library } = workspace
  const cursor = getShownRun(workspace)?.state ?? null
  const { checked, document: planDocument } = plan.state
  const { graph } = cursor?.history.state.compiled ?? checked
  const name = cursor ? library.getRunTitle(cursor) : getPlanTitle(planDocument)
  const scene = buildScene(graph, cursor?.layout ?? plan.getRenderedLayout(), view.state.unfolded, cursor)
  const { x, y, width, height } = getBounds([...scene.nodes, ...scene.races])
  const frame = {
    x: x - MARGIN.side,
    y: y - MARGIN.top,
    width: Math.max(MIN_WIDTH, width + 2 * MARGIN.side),
    height: height + MARGIN.top + MARGIN.side,
  }
  // "Simulated" comes first, so that truncating a long name cannot remove it.
  const caption = [
    cursor?.history.state.header.mode === 'simulated' && t('common.simulated'),
    name,
    cursor && `${getStatusLabel(cursor.history.getStatusAt(cursor.seq))}, ${formatMs(cursor.time)}`,
  ]
  const problemsByNode = new Map(
    (cursor ? [] : checked.problems.filter(isError)).map((problem) => [problem.node, problem]),
  )
  return {
    name,
    scene,
    frame,
    caption: caption.filter(Boolean).join(' · '),
    cursor,
    problemsByNode,
    style: new PictureStyle(),
  }
}

/** Renders the picture in a React transition, so that a large graph does not block the main thread. */
async function renderSvg(props: PictureProps): Promise<Blob> {
  let root!: ReturnType<typeof createRoot>
  const container = await new Promise<HTMLElement>((resolve, reject) => {
    root = createRoot(document.createElement('div'), { onUncaughtError: reject })
    startTransition(() =>
      root.render(
        <div ref={(element) => void (element && resolve(element))}>
          <Picture {...props} />
        </div>,
      ),
    )
  })
  const text = new XMLSerializer().serializeToString(container.firstChild!)
  root.unmount()
  return new Blob([text], { type: 'image/svg+xml' })
}

async function exportPicture(
  workspace: Workspace,
  extension: string,
  encode: (svg: Blob, props: PictureProps) => Blob | Promise<Blob>,
): Promise<void> {
  if (workspace.view.state.showing === 'plan' && reportIfTextInvalid(workspace)) return
  const props = getPictureProps(workspace)
  const picture = await workspace.tasks.runWithProgress(t('files.renderingImage'), async () =>
    encode(await renderSvg(props), props),
  )
  if (picture) downloadFile(toFileName(props.name, extension), [picture])
}

export function exportSvg(workspace: Workspace): Promise<void> {
  return exportPicture(workspace, 'svg', (svg) => svg)
}

export function exportPng(workspace: Workspace): Promise<void> {
  return exportPicture(workspace, 'png', async (svg, { frame: { width, height } }) => {
    const { side, area } = MAX_BITMAP_SIZE
    const scale = Math.min(PNG_SCALE, side / width, side / height, Math.sqrt(area / (width * height)))
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) })
    await image.decode().finally(() => URL.revokeObjectURL(image.src))
    const bitmap = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale))
    bitmap.getContext('2d')!.drawImage(image, 0, 0, bitmap.width, bitmap.height)
    if (scale < 0.75)
      workspace.notices.show({
        severity: 'info',
        title: t('files.pngTooLarge'),
      })
    return bitmap.convertToBlob()
  })
}
