import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createCliWorkspace } from '../support/cli.ts'
import { DOC_PAGES, filterBlocksByLanguage, getExampleFiles, ROOT } from './blocks.ts'
import { getExampleContext } from './example-contexts.ts'
import { createExampleProject } from './sandbox.ts'
import { findSkipReason } from './skipped-examples.ts'

const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))

/** Returns the commands of a block. In a `console` block, the lines after a command are its expected output. */
function parseCommands({ at, language, code }) {
  const text = code.replaceAll('\\\n', '')
  return (language === 'sh' ? text.split('\n') : text.split(/^\$ /m))
    .filter((entry) => entry.trim())
    .map((entry) => {
      const [line, ...outputLines] = entry.split('\n')
      return { at, line, expectedOutput: outputLines.join('\n'), skipReason: findSkipReason(line) }
    })
}

/** Returns the subcommand and the flags of each call to dagscope in `line`. */
function parseInvocations({ at, line }) {
  return line
    .replace(/ #.*|"[^"]*"|'[^']*'/g, '')
    .split('|')
    .flatMap((segment) => {
      const name = /^ *(?:\w+=\S+ +)*dagscope\b *([a-z]*)/.exec(segment)?.[1]
      return name === undefined ? [] : { at, name: name || 'open', flags: segment.match(/(?<= )--[\w-]+/g) ?? [] }
    })
}

const blocks = filterBlocksByLanguage('sh', 'console').map((block) => ({ ...block, commands: parseCommands(block) }))
const commands = blocks.flatMap((block) => block.commands)

test('every npm script in the docs exists', () => {
  const scriptNames = DOC_PAGES.flatMap((page) =>
    [...readFileSync(join(ROOT, page), 'utf8').matchAll(/npm run (?:-\S+ )*([\w:-]+)/g)].map(([, name]) => name),
  )
  expect(scriptNames.filter((name) => !scripts[name])).toEqual([])
})

test.for([...Map.groupBy(commands.flatMap(parseInvocations), ({ name }) => name)])(
  'the examples of dagscope %s use existing flags',
  async ([name, invocations]) => {
    const { stdout } = await createCliWorkspace().dagscope([name, '--help'])
    for (const { at, flags } of invocations)
      for (const word of [`dagscope ${name}`, ...flags]) expect(stdout, at).toContain(`${word} `)
  },
)

test.for(blocks.filter((block) => block.commands.some(({ skipReason }) => !skipReason)))(
  'the commands at $at run in order, with the documented exit codes and output',
  { timeout: 90_000 },
  (block) => {
    const { files, before, placeholders = {}, output = '' } = getExampleContext(block.code)
    const { runShell } = createExampleProject({ ...getExampleFiles(block.page), ...files })
    let blockOutput = ''
    for (const { line, expectedOutput, skipReason } of [...(before ? [{ line: before }] : []), ...block.commands]) {
      if (skipReason) continue
      const { status, stdout, stderr } = runShell(line.replace(/\b[A-Z]+\b/g, (word) => placeholders[word] ?? word))
      expect(status, `${line}\n${stderr}`).toBe(Number(/# .*exits with (\d+)/.exec(line)?.[1] ?? 0))
      if (expectedOutput) expect(stdout.trimEnd()).toBe(expectedOutput.trimEnd())
      if (line !== before) blockOutput += stdout
    }
    expect(blockOutput).toContain(output)
  },
)

for (const { at, line, skipReason } of commands.filter((command) => command.skipReason))
  // oxlint-disable-next-line vitest/expect-expect -- reports the command as skipped
  test(`the command at ${at} runs: ${line}`, ({ skip }) => skip(skipReason))
