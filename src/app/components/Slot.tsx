import type { ReactNode } from 'react'
import type { SlotProps } from '../state/feature.ts'
import { useWorkspace } from '../state/hooks.tsx'

/** Renders the components that features have registered for the slot `name`, each with the remaining props. */
export function Slot<Name extends keyof SlotProps>({ name, ...props }: { name: Name } & SlotProps[Name]): ReactNode {
  return useWorkspace()
    .registry.listSlotComponents(name)
    .map((Component, index) => <Component key={index} {...(props as SlotProps[Name])} />)
}
