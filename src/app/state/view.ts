import type { RunMode } from '../../core/log/events.ts'
import type { Graph } from '../../plan/graph.ts'
import type { Point } from '../../plan/layered-layout.ts'
import type { Layout } from '../editing/edits.ts'
import type { Language } from '../ui/i18n/translate.ts'
import { Store } from './store.ts'

/** Where to insert a new node: at `position`, after the node `after`, or on the edge `edge`. */
export interface NodePlacement {
  position?: Point | undefined
  after?: string | undefined
  edge?: string | undefined
}

export interface PaletteOptions {
  only?: 'add' | 'find'
  placement?: NodePlacement
}

export interface ViewState {
  /** Whether the canvas shows the active plan, or the active run with the plan that it executed. */
  showing: 'plan' | 'run'
  /** The mode of the next run. */
  mode: RunMode
  selected: readonly string[]
  selectedEdge: string | null
  /** The expanded state of each container that the user has toggled, by node id. */
  unfolded: ReadonlyMap<string, boolean>
  /** The id of the open drawer panel, or null if the drawer is closed. */
  drawer: string | null
  /** The id of the open dialog. */
  dialog: string | null
  settingsTab: string
  /** The nodes that the planner has streamed so far, which the canvas shows instead of the plan. */
  preview: { graph: Graph; layout: Layout } | null
  /** The options of the command palette, or null if it is closed. */
  palette: PaletteOptions | null
  sourceOpen: boolean
  presenting: boolean
  /** The language whose translations are loaded. It follows the setting once they are. */
  language: Language
  /** A request to move the viewport to node `id`, or to fit the whole scene if `id` is absent. */
  focus: { id?: string }
}

/** The selection, and which panels and dialogs are open. */
export class View extends Store<ViewState> {
  #viewportCenter: Point = { x: 0, y: 0 }

  constructor() {
    super({
      showing: 'plan',
      mode: 'simulated',
      selected: [],
      selectedEdge: null,
      unfolded: new Map(),
      drawer: 'gantt',
      dialog: null,
      settingsTab: 'model',
      preview: null,
      palette: null,
      sourceOpen: false,
      presenting: false,
      language: 'en',
      focus: {},
    })
  }

  /** The default position of a new node. It changes on every frame of a pan, so it is not observable. */
  get viewportCenter(): Point {
    return this.#viewportCenter
  }

  setViewportCenter(center: Point): void {
    this.#viewportCenter = center
  }

  setShowing(showing: ViewState['showing']): void {
    if (showing !== this.state.showing) this.setState({ showing })
  }

  /** Shows a newly opened plan or run: with no selection, default folding and a fitted viewport. */
  reset(showing: ViewState['showing']): void {
    this.setState({ showing, selected: [], selectedEdge: null, unfolded: new Map(), focus: {} })
  }

  setMode(mode: RunMode): void {
    this.setState({ mode })
  }

  /** Selects exactly the nodes `ids`, and no edge. */
  selectNodes(ids: readonly string[]): void {
    this.setState({ selected: ids, selectedEdge: null })
  }

  selectEdge(id: string): void {
    this.setState({ selected: [], selectedEdge: id })
  }

  /** Selects node `id`, expands its ancestors and moves the viewport to it. */
  revealNode(id: string): void {
    const unfolded = new Map(this.state.unfolded)
    for (const { index } of id.matchAll(/[/[]/g)) unfolded.set(id.slice(0, index), true)
    this.setState({ selected: [id], selectedEdge: null, focus: { id }, ...(/[/[]/.test(id) && { unfolded }) })
  }

  setUnfolded(id: string, isUnfolded: boolean): void {
    this.setState({ unfolded: new Map(this.state.unfolded).set(id, isUnfolded), ...(isUnfolded && { focus: { id } }) })
  }

  fitViewport(): void {
    this.setState({ focus: {} })
  }

  setDrawer(panelId: string | null): void {
    this.setState({ drawer: panelId })
  }

  openDialog(id: string): void {
    this.setState({ dialog: id })
  }

  closeDialog(): void {
    this.setState({ dialog: null })
  }

  openSettings(settingsTab: string): void {
    this.setState({ dialog: 'settings', settingsTab })
  }

  openPalette(palette: PaletteOptions = {}): void {
    this.setState({ palette })
  }

  closePalette(): void {
    this.setState({ palette: null })
  }

  setSourceOpen(sourceOpen: boolean): void {
    this.setState({ sourceOpen })
  }

  setPresenting(presenting: boolean): void {
    this.setState({ presenting })
  }

  setLanguage(language: Language): void {
    this.setState({ language })
  }

  showPreview(preview: NonNullable<ViewState['preview']>): void {
    this.setState({ preview, selected: [], selectedEdge: null, focus: {} })
  }

  closePreview(): void {
    if (this.state.preview) this.setState({ preview: null, focus: {} })
  }
}
