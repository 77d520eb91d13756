import packageJson from '../../../../package.json' with { type: 'json' }
import { CommandError } from '../terminal/command-error.ts'

const SDK_PACKAGES = Object.keys(packageJson.peerDependencies).filter((name) => name.startsWith('@temporalio/'))

/**
 * Throws if the Temporal SDK, an optional peer dependency, is not installed. Call it before importing a module of
 * cli/temporal. Cast that specifier to `string`, so that only tsconfig.temporal.json, which has the SDK, resolves it.
 */
export function assertTemporalSdkInstalled(): void {
  if (SDK_PACKAGES.every(isInstalled)) return
  throw new CommandError(
    `This command requires Temporal's SDK. Install it next to dagscope, with -g if dagscope is global:\n  npm install ${SDK_PACKAGES.join(' ')}`,
  )
}

function isInstalled(module: string): boolean {
  try {
    return Boolean(import.meta.resolve(module))
  } catch {
    return false
  }
}
