import type { LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ComponentProps, ReactElement, ReactNode } from 'react'

export interface MenuProps {
  trigger: ReactElement<ComponentProps<'button'>>
  onOpen?: () => void
  children: ReactNode
}

export function Menu({ trigger, onOpen, children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false} defaultOpen onOpenChange={(open) => open && onOpen?.()}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface ItemProps {
  icon?: LucideIcon | undefined
  label: string
  hint?: string | undefined
  disabled?: boolean
  onSelect: () => void
}

export function MenuItem({ icon: Icon, label, hint, disabled, onSelect }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item className="menu-item" disabled={disabled} onSelect={onSelect}>
      {Icon && <Icon size={14} />}
      <span className="clip">{label}</span>
      {hint && <span className="hint clip">{hint}</span>}
    </DropdownMenu.Item>
  )
}

export function MenuHeading({ children }: { children: string }): ReactNode {
  return <DropdownMenu.Label className="menu-heading">{children}</DropdownMenu.Label>
}
