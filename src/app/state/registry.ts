import type { ComponentType } from 'react'
import type { Command, DialogDefinition, DrawerPanel, Feature, SlotProps } from './feature.ts'

function mergeById<Item>(groups: (Record<string, Item> | undefined)[]): ReadonlyMap<string, Item> {
  const items = new Map<string, Item>()
  for (const [id, item] of groups.flatMap((group) => Object.entries(group ?? {}))) {
    if (items.has(id)) throw new Error(`Two features register the id "${id}".`)
    items.set(id, item)
  }
  return items
}

/** The contributions of an entry's `features`. */
export class Registry {
  readonly commands: ReadonlyMap<string, Command>
  readonly drawerPanels: ReadonlyMap<string, DrawerPanel>
  readonly dialogs: ReadonlyMap<string, DialogDefinition>

  constructor(readonly features: readonly Feature[]) {
    this.commands = mergeById(features.map(({ commands }) => commands))
    this.drawerPanels = mergeById(features.map(({ drawerPanels }) => drawerPanels))
    this.dialogs = mergeById(features.map(({ dialogs }) => dialogs))
  }

  listSlotComponents<Name extends keyof SlotProps>(name: Name): ComponentType<SlotProps[Name]>[] {
    return this.features.flatMap(({ slots }) => slots?.[name] ?? [])
  }
}
