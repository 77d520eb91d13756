import { spawnSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import { CLI_PATH, createCliWorkspace } from '../support/cli.ts'
import { ROOT } from './blocks.ts'

/** Creates a project with `files` and dagscope installed. An attempt to use the network fails the command. */
export function createExampleProject(files) {
  const { path } = createCliWorkspace(files)
  mkdirSync(path('node_modules'))
  symlinkSync(ROOT, path('node_modules/dagscope'), 'junction')
  const env = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: path('.'),
    NODE_OPTIONS: `--import ${new URL('offline.mjs', import.meta.url)}`,
  }
  const runShell = (line) =>
    spawnSync('bash', ['-o', 'pipefail', '-c', `dagscope() { node "${CLI_PATH}" "$@"; }\n${line}`], {
      cwd: path('.'),
      env,
      encoding: 'utf8',
      input: '',
    })
  return { runShell }
}
