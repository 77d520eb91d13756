import { Tabs } from 'radix-ui'
import type { ComponentProps, ReactElement, ReactNode } from 'react'

interface TabGroupProps<Id extends string> {
  current: Id | null
  onChange: (id: Id) => void
  /** The element that contains the `TabList` and the `TabPanel`. */
  children: ReactElement
}

export function TabGroup<Id extends string>({ current, onChange, children }: TabGroupProps<Id>): ReactNode {
  return (
    <Tabs.Root asChild activationMode="manual" value={current ?? ''} onValueChange={(id) => onChange(id as Id)}>
      {children}
    </Tabs.Root>
  )
}

interface TabListProps {
  label: string
  tabs: readonly (readonly [id: string, title: ReactNode])[]
}

export function TabList({ label, tabs }: TabListProps): ReactNode {
  return (
    <Tabs.List className="tabs" aria-label={label}>
      {tabs.map(([id, title]) => (
        <Tabs.Trigger key={id} value={id}>
          {title}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  )
}

/** The content of the tab `value`. */
export function TabPanel(props: ComponentProps<typeof Tabs.Content>): ReactNode {
  return <Tabs.Content tabIndex={-1} {...props} />
}
