import { t } from '../ui/i18n/translate.ts'
import type { Command } from './feature.ts'
import type { Workspace } from './workspace.ts'

export function isCommandEnabled(workspace: Workspace, { isTargetShown, isEnabled }: Command): boolean {
  return (isTargetShown?.(workspace) ?? true) && (isEnabled?.(workspace) ?? true)
}

/** Returns a function that shows an error as a failure of the registered command `id`. */
export function createCommandErrorReporter({ registry, notices }: Workspace, id: string): (error: unknown) => void {
  return notices.createErrorReporter(t('common.actionFailed', { action: t(registry.commands.get(id)!.label) }))
}

/** Performs the command `id` if it is registered and enabled, and shows any error that it throws. */
export async function executeCommand(workspace: Workspace, id: string): Promise<void> {
  const command = workspace.registry.commands.get(id)
  try {
    if (command && isCommandEnabled(workspace, command)) await command.perform(workspace)
  } catch (error) {
    createCommandErrorReporter(workspace, id)(error)
  }
}
