import type { RunHeader } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'

/** The slots of the shell and the canvas, with their props. */
export interface LayoutSlots {
  /** The toolbar's first section, after the logo. */
  'toolbar.start': object
  'toolbar.center': object
  /** The buttons before `toolbar.end` that are hidden on a narrow screen. */
  'toolbar.desktop': object
  'toolbar.end': object
  'sidebar.top': object
  'sidebar.bottom': object
  /** Rendered above the views. */
  'main.header': object
  /** The views, side by side. Each provides its own error boundary. */
  'main.view': object
  /** Rendered below the notices. */
  notices: object
  inspector: object
  /** The controls at the start of the drawer's bar. */
  'drawer.controls': object
  /** Rendered at the root of the page, for dialogs that manage their own visibility. */
  overlay: object

  /** The first toolbar above the canvas. */
  'canvas.tools': object
  /** The toolbars after `canvas.tools`. */
  'canvas.bar': object
  /** The last toolbar above the canvas. */
  'canvas.status': object
  /** The tags before the status of the active run. */
  'canvas.runTags': { header: RunHeader }
  /** The buttons after the status of the active run. */
  'canvas.runActions': object
  /** Rendered inside React Flow. */
  'canvas.overlay': object

  /** Drawn over the whole card, unless the canvas shows a run. */
  'card.overlay': { id: string }
  /** The indicators on a card, such as a breakpoint or a pin. */
  'card.indicators': { id: string; inRun: boolean }
  /** The buttons of a node that is waiting for the user's decision. */
  'card.decision': { node: RunNode; phase: 'approval' | 'cut_off' }
}
