import {
  Boxes,
  CopyPlus,
  Flag,
  LayoutGrid,
  PencilLine,
  Plus,
  Redo2,
  SquareDashedMousePointer,
  Trash2,
  Undo2,
} from 'lucide-react'
import {
  applyAutoLayout,
  createRaceFromSelection,
  deleteSelection,
  getSelectedPlanIds,
  getSelectedSiblings,
  groupSelection,
} from '../../state/editing/commands.ts'
import { redoEdit, undoEdit } from '../../state/editing/edit-plan.ts'
import type { Command } from '../../state/feature.ts'
import { isCanvasShown, isPlanShown } from '../../state/visibility.ts'
import { duplicateSelection } from './clipboard.ts'

export const EDITING_COMMANDS: Record<string, Command> = {
  undo: {
    label: 'common.undo',
    icon: Undo2,
    keys: ['mod+z'],
    isTargetShown: isPlanShown,
    isEnabled: ({ plan }) => plan.state.past.length > 0,
    perform: undoEdit,
  },
  redo: {
    label: 'editing.redo',
    icon: Redo2,
    keys: ['mod+shift+z', 'mod+y'],
    isTargetShown: isPlanShown,
    isEnabled: ({ plan }) => plan.state.future.length > 0,
    perform: redoEdit,
  },
  remove: {
    label: 'editing.delete',
    icon: Trash2,
    keys: ['delete', 'backspace'],
    isTargetShown: isPlanShown,
    isEnabled: ({ view }) => view.state.selected.length > 0 || view.state.selectedEdge !== null,
    perform: deleteSelection,
  },
  add: {
    label: 'editing.addAfterSelected',
    icon: Plus,
    keys: ['n'],
    isTargetShown: isPlanShown,
    perform: (workspace) =>
      workspace.view.openPalette({ only: 'add', placement: { after: getSelectedPlanIds(workspace)[0] } }),
  },
  configure: {
    label: 'editing.focusInspector',
    icon: PencilLine,
    keys: ['e'],
    isTargetShown: null,
    perform: () => document.querySelector<HTMLElement>('.inspector-body :is(input, textarea, button)')?.focus(),
  },
  selectAll: {
    label: 'editing.selectAll',
    icon: SquareDashedMousePointer,
    keys: ['mod+a'],
    isTargetShown: isPlanShown,
    perform: ({ plan, view }) => view.selectNodes(plan.state.checked.graph.listSpecs().map(({ id }) => id)),
  },
  duplicate: {
    label: 'editing.duplicate',
    icon: CopyPlus,
    keys: ['mod+d'],
    isTargetShown: isPlanShown,
    isEnabled: (workspace) => getSelectedSiblings(workspace, 1) !== undefined,
    perform: duplicateSelection,
  },
  group: {
    label: 'editing.group',
    icon: Boxes,
    keys: ['mod+g'],
    isTargetShown: isPlanShown,
    isEnabled: (workspace) => getSelectedSiblings(workspace, 1) !== undefined,
    perform: groupSelection,
  },
  race: {
    label: 'editing.race',
    icon: Flag,
    keys: ['r'],
    isTargetShown: isPlanShown,
    isEnabled: (workspace) => getSelectedSiblings(workspace, 2) !== undefined,
    perform: createRaceFromSelection,
  },
  tidy: {
    label: 'editing.tidyLayout',
    icon: LayoutGrid,
    keys: ['l'],
    isTargetShown: isCanvasShown,
    perform: applyAutoLayout,
  },
}
