// Installs the programs that the interop tests exchange traces with: LangGraph by pip, and otel-tui by micromamba.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { installFromCondaForge } from './conda-forge.js'

const getCachePath = (name) => fileURLToPath(new URL(`../node_modules/.cache/${name}`, import.meta.url))
const runProgram = (program, ...args) => execFileSync(program, args, { stdio: 'inherit' })

export const PYTHON = getCachePath('langgraph/bin/python')
export const OTEL_TUI = getCachePath('otel-tui/bin/otel-tui')

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  // OpenInference has no build for a later Python.
  const version = readFileSync('.python-version', 'utf8').trim()
  if (!existsSync(PYTHON)) runProgram(`python${version}`, '-m', 'venv', getCachePath('langgraph'))
  runProgram(PYTHON, '-m', 'pip', 'install', '-qq', '-r', 'test/interop/requirements.txt')
  if (!existsSync(OTEL_TUI)) installFromCondaForge(getCachePath('otel-tui'), 'otel-tui')
}
