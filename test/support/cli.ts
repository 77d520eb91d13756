import { spawn } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'

export const CLI_PATH = fileURLToPath(new URL('../../dist/cli/dagscope.js', import.meta.url))
const TOOLS_PATH = fileURLToPath(new URL('cli-tools.mjs', import.meta.url))
export const TOOLS_ARGS = ['--tools', TOOLS_PATH]

/**
 * Creates a temporary directory with `files`, and helpers that run the built CLI in it with no model settings except
 * those in `env`.
 */
export function createCliWorkspace(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'dagscope-'))
  const children = []
  const path = (name) => join(directory, name)
  const write = (name, content) =>
    writeFileSync(path(name), typeof content === 'string' ? content : JSON.stringify(content))
  const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : '')
  for (const [name, content] of Object.entries(files)) write(name, content)
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL')
    rmSync(directory, { recursive: true, force: true })
  })

  function start(args, { input = '', env = {}, through = [] } = {}) {
    const [program, ...programArgs] = [...through, process.execPath, CLI_PATH, ...args]
    const child = spawn(program, programArgs, { cwd: directory, env: { PATH: process.env.PATH, ...env } })
    const output = { stdout: '', stderr: '' }
    children.push(child)
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    child.stdin.on('error', () => {}).end(input)
    const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })))
    return { child, output, ended }
  }

  const dagscope = (args, options) => start(args, options).ended
  async function json(args, options) {
    const ended = await dagscope([...args, '--json'], options)
    return { ...ended, value: JSON.parse(ended.stdout) }
  }
  /** Returns the `name` param of each call to the `effect` and `hang` tools, in order. */
  const calls = () => read('calls.log').split('\n').filter(Boolean)
  return { path, write, read, start, dagscope, json, calls }
}
