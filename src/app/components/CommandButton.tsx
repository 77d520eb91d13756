import type { ReactNode } from 'react'
import { executeCommand, isCommandEnabled } from '../state/commands.ts'
import { useDerivedState, useWorkspace } from '../state/hooks.tsx'
import { t } from '../ui/i18n/translate.ts'
import { IconButton } from '../ui/IconButton.tsx'
import { formatShortcut } from '../ui/keys.ts'
import { MenuItem } from '../ui/Menu.tsx'

interface CommandButtonProps {
  id: string
  /** Without a `variant`, the button shows only the icon. */
  variant?: 'primary' | 'quiet' | 'small'
  /** The tooltip while the command is disabled. */
  disabledHint?: string | undefined
}

/** Returns whether the command `id` is registered and enabled. */
export function useIsCommandEnabled(id: string): boolean {
  return useDerivedState((workspace) => {
    const command = workspace.registry.commands.get(id)
    return command !== undefined && isCommandEnabled(workspace, command)
  })
}

/** A button for the command `id`. Renders nothing if the command is not registered. */
export function CommandButton({ id, variant, disabledHint }: CommandButtonProps): ReactNode {
  const workspace = useWorkspace()
  const command = workspace.registry.commands.get(id)
  const disabled = !useIsCommandEnabled(id)
  const isChecked = useDerivedState(() => command?.isChecked?.(workspace))
  if (!command) return null
  const label = t(command.label)
  const shortcut = formatShortcut(command.keys?.[0])
  const buttonProps = {
    disabled,
    'aria-pressed': isChecked,
    title: (disabled && disabledHint) || (shortcut ? `${label} (${shortcut})` : label),
    onClick: () => void executeCommand(workspace, id),
  }
  if (!variant) return <IconButton icon={command.icon} label={label} {...buttonProps} />
  return (
    <button className={variant} {...buttonProps}>
      <command.icon size={13} fill={variant === 'primary' ? 'currentColor' : 'none'} />
      {label}
    </button>
  )
}

/** A menu item for the command `id`. Renders nothing if the command is not registered. */
export function CommandMenuItem({ id }: { id: string }): ReactNode {
  const workspace = useWorkspace()
  const command = workspace.registry.commands.get(id)
  const isEnabled = useIsCommandEnabled(id)
  if (!command) return null
  return (
    <MenuItem
      icon={command.icon}
      label={t(command.label)}
      hint={formatShortcut(command.keys?.[0])}
      disabled={!isEnabled}
      onSelect={() => void executeCommand(workspace, id)}
    />
  )
}
