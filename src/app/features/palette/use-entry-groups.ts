import { BookOpen, type LucideIcon } from 'lucide-react'
import { listAllSpecs } from '../../../plan/check.ts'
import { EXAMPLES } from '../../examples/examples.ts'
import { executeCommand, isCommandEnabled } from '../../state/commands.ts'
import { insertNode } from '../../state/editing/commands.ts'
import { usePlan, useShownRun, useWorkspace } from '../../state/hooks.tsx'
import { openExample } from '../../state/library/open-plan.ts'
import type { NodePlacement } from '../../state/view.ts'
import { t } from '../../ui/i18n/translate.ts'
import { formatShortcut } from '../../ui/keys.ts'
import { getNodeIcon } from '../../ui/node-kinds.ts'
import { useNodeKinds } from './use-node-kinds.ts'

export interface PaletteEntry {
  icon: LucideIcon
  label: string
  hint?: string | undefined
  onSelect: () => unknown
}

export type PaletteEntryGroup = [heading: string, entries: PaletteEntry[]]

/**
 * Returns the command palette's entries: commands, node kinds to add, nodes to select and examples. `only` restricts
 * them to one category.
 */
export function useEntryGroups(
  only: 'add' | 'find' | undefined,
  placement: NodePlacement | undefined,
): PaletteEntryGroup[] {
  const workspace = useWorkspace()
  const kinds = useNodeKinds()
  const run = useShownRun()
  const graph = usePlan(({ checked }) => checked.graph)

  const nodes = run
    ? run.history.state.nodes.map(({ id, spec }) => ({ id, source: spec.source }))
    : listAllSpecs(graph).map(({ location, source }) => ({ id: location.node!, source }))
  const commands = [...workspace.registry.commands].filter(
    ([id, command]) => id !== 'commands' && isCommandEnabled(workspace, command),
  )
  const addNodeGroups = kinds.map(({ title, kinds: groupKinds }): PaletteEntryGroup => [
    only ? title : `${t('common.add')}: ${title}`,
    groupKinds.map((kind) => ({ ...kind, onSelect: () => insertNode(workspace, kind, placement) })),
  ])
  const findNodeGroup: PaletteEntryGroup = [
    t('palette.goTo'),
    nodes.map(({ id, source }) => ({
      icon: getNodeIcon(source),
      label: id,
      hint: source.name ?? source.tool,
      onSelect: () => workspace.view.revealNode(id),
    })),
  ]
  if (only) return only === 'add' ? addNodeGroups : [findNodeGroup]
  return [
    [
      t('palette.actions'),
      commands.map(([id, command]) => ({
        icon: command.icon,
        label: t(command.label),
        hint: formatShortcut(command.keys?.[0]),
        onSelect: () => executeCommand(workspace, id),
      })),
    ],
    ...addNodeGroups,
    findNodeGroup,
    [
      t('common.examples'),
      EXAMPLES.map(({ label, text }) => ({
        icon: BookOpen,
        label: t(label),
        onSelect: () => openExample(workspace, text),
      })),
    ],
  ]
}
