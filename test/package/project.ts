import { exec } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, delimiter, join, sep } from 'node:path'
import { promisify } from 'node:util'

const ROOT = join(import.meta.dirname, '../..')
export const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))

/** The environment without the variables that `npm run` adds, so that nothing resolves to the checkout. */
const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((directory) => !directory.includes(`node_modules${sep}.bin`))
    .join(delimiter),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
}

/** An empty temporary directory outside the checkout. */
export class TempDirectory {
  readonly root = mkdtempSync(join(tmpdir(), 'dagscope-'))

  path(name) {
    return join(this.root, name)
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) writeFileSync(this.path(name), content)
  }

  async run(command) {
    const execution = promisify(exec)(command, { cwd: this.root, env: ENV, maxBuffer: 2 ** 26 })
    return (await execution.catch(({ message, stdout }) => Promise.reject(new Error(`${message}\n${stdout}`)))).stdout
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true })
  }
}

/** Copies the working tree to a new git repository, without installed or built files. */
export async function createFreshClone() {
  const clone = new TempDirectory()
  const excludedNames = new Set(['.git', ...readFileSync(join(ROOT, '.gitignore'), 'utf8').split(/\r?\n/)])
  cpSync(ROOT, clone.root, { recursive: true, filter: (path) => path === ROOT || !excludedNames.has(basename(path)) })
  await clone.run('git init -q && git add -A')
  await clone.run('git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm test')
  return clone
}
