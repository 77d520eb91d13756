import type { LucideIcon } from 'lucide-react'
import type { ComponentType } from 'react'
import type { LayoutSlots } from './layout-slots.ts'
import type { PanelSlots } from './panel-slots.ts'
import type { Workspace } from './workspace.ts'
import type { LabelKey } from '../ui/i18n/translate.ts'

/** Something that a button, a menu, the command palette or a shortcut can do. */
export interface Command {
  label: LabelKey
  icon: LucideIcon
  /** Keyboard shortcuts such as `mod+shift+z`, where `mod` is Ctrl or ⌘. */
  keys?: readonly string[]
  /** Whether `keys` also work in a text input, where they have no native function. */
  worksInTextInput?: boolean
  /** Returns whether the plan or run that the command acts on is visible. `null` if it acts on neither. */
  isTargetShown: ((workspace: Workspace) => boolean) | null
  isEnabled?(workspace: Workspace): boolean
  /** Returns the state of a toggle command. */
  isChecked?(workspace: Workspace): boolean
  perform(workspace: Workspace): unknown
}

/** A tab of the drawer below the canvas. */
export interface DrawerPanel {
  label: LabelKey
  Content: ComponentType
  /** Rendered after `label` in the tab. */
  Badge?: ComponentType
  /** Whether the panel shows the active run. A hint replaces it while there is none. */
  needsRun?: boolean
  isTall?: boolean
}

export interface DialogDefinition {
  Content: ComponentType
  /**
   * When the dialog closes, so that it cannot act on a replaced plan or run. `switch`: when another plan or run becomes
   * active. `edit`: also when the plan is edited.
   */
  closesOn?: 'switch' | 'edit'
}

/** The props of each slot, by name. */
export type SlotProps = LayoutSlots & PanelSlots

/** What a feature adds to the page. Contributions are ordered by the entry's feature list. */
export interface Feature {
  commands?: Record<string, Command>
  drawerPanels?: Record<string, DrawerPanel>
  dialogs?: Record<string, DialogDefinition>
  slots?: { [Name in keyof SlotProps]?: ComponentType<SlotProps[Name]> }
  /** Called once, just before the first render. Anything that it starts must stop when `workspace.signal` is aborted. */
  activate?(workspace: Workspace): void
}
