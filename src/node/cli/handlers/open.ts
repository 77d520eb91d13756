import { basename } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { startPageServer } from '../../server/server.ts'
import { createInMemoryFile, openDiskFile, type OpenedFile } from '../../store/opened-file.ts'
import { parseAccessFlags } from '../inputs/access-flags.ts'
import { getConfiguredBuiltinTools } from '../inputs/builtin-tool-flags.ts'
import { parseEntrySelector, serializeSelectedEntry } from '../inputs/input-files.ts'
import { loadTools, type CommonFlags } from '../inputs/load-tools.ts'
import { getEnvConnections, parseModelFlags } from '../inputs/model-flags.ts'
import { CommandError, createFileError } from '../terminal/command-error.ts'
import { printJson, printLine } from '../terminal/output.ts'

/** Browser storage is scoped to the origin, so the port must be stable across restarts. */
const DEFAULT_PORT = 4717

export async function handleOpenCommand(
  file: string | undefined,
  flags: CommonFlags & { port?: number; browser: boolean },
): Promise<number> {
  const model = parseModelFlags(flags)
  const options = {
    site: fileURLToPath(new URL('../site', import.meta.url)),
    file: file === undefined ? undefined : await openFileArgument(file),
    tools: { ...getConfiguredBuiltinTools(flags), ...(await loadTools(flags)) },
    access: parseAccessFlags(flags),
    models: { ...getEnvConnections(), ...(model && { default: model }) },
  }
  const { url, closed } = await startPageServer({ ...options, port: flags.port ?? DEFAULT_PORT }).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code === 'EADDRINUSE' && flags.port === undefined) return startPageServer({ ...options, port: 0 })
      throw new CommandError(
        `Cannot listen on port ${flags.port}: ${error.code === 'EADDRINUSE' ? 'it is in use' : error.message}.`,
      )
    },
  )
  if (flags.json) printJson({ url })
  else printLine(`dagscope is at ${url}\nPress Ctrl+C to stop.`)
  if (flags.browser) await (await import('./open-browser.ts')).openBrowser(url)
  await closed
  return 0
}

async function openFileArgument(file: string): Promise<OpenedFile> {
  if (file === '-') return createInMemoryFile('standard input', await buffer(process.stdin))
  if (parseEntrySelector(file).number !== undefined)
    return createInMemoryFile(basename(file), Buffer.from(await serializeSelectedEntry(file)))
  return openDiskFile(file).catch((error: unknown) => Promise.reject(createFileError('read', file, error)))
}
