import type { RunState } from '../../core/log/run-state.ts'
import type { Point } from '../../plan/layered-layout.ts'
import { serializeRunLines } from '../run-file/run-file.ts'

/** The module in the built site whose default export is the viewer's HTML. */
export const VIEWER_FILE_NAME = 'replay-viewer.js'
/** The placeholder in the viewer's HTML that is replaced with the run data. */
export const DATA_PLACEHOLDER = '<!--data-->'

/**
 * Wraps `json` in a `<script>` element. In JSON, `<` occurs only in strings, so escaping it preserves the value and
 * cannot close the element.
 */
function createDataElement(id: string, json: readonly string[]): string[] {
  return [`<script type="text/plain" id="${id}">`, ...json.map((line) => line.replaceAll('<', '\\u003c')), '</script>']
}

/** Returns the chunks of a self-contained HTML file that replays `run`. */
export function createReplayChunks(viewer: string, run: RunState, layout?: Readonly<Record<string, Point>>): string[] {
  const placeholderIndex = viewer.indexOf(DATA_PLACEHOLDER)
  return [
    viewer.slice(0, placeholderIndex),
    ...createDataElement('run', serializeRunLines(run)),
    ...createDataElement('layout', [JSON.stringify(layout ?? run.header.plan.layout ?? {})]),
    viewer.slice(placeholderIndex + DATA_PLACEHOLDER.length),
  ]
}

/** Like `createReplayChunks`, with the viewer of the built site, a sibling directory of the built library and CLI. */
export async function writeReplay(run: RunState): Promise<string[]> {
  const viewerUrl = new URL(/* @vite-ignore */ '../site/replay-viewer.js', import.meta.url).href
  const { default: viewer } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ viewerUrl)) as {
    default: string
  }
  return createReplayChunks(viewer, run)
}
