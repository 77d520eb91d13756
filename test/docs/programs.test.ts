import { spawnSync } from 'node:child_process'
import { mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as library from '../../src/index.ts'
import { filterBlocksByLanguage, getExampleFiles, ROOT } from './blocks.ts'
import { getExampleContext } from './example-contexts.ts'
import { createExampleProject } from './sandbox.ts'
import { findSkipReason } from './skipped-examples.ts'

const END_MARKER = 'end of the example'

const examples = filterBlocksByLanguage('js', 'ts').map((block, index) => {
  const { before = '', after = '', output } = getExampleContext(block.code)
  const code = [before, block.code, after, `console.log('${END_MARKER}')`].join('\n')
  const missingImports = Object.keys(library).filter(
    (name) => !new RegExp(`(import .*|const |function )\\b${name}\\b`).test(code),
  )
  const commentedOutputs = [...block.code.matchAll(/^console\.log\(.*\) \/\/ (.*)/gm)].map(([, text]) => text)
  return {
    ...block,
    source: `${code}\nimport { ${missingImports} } from 'dagscope'`,
    file: `example-${index}.m${block.language}`,
    expectedOutputs: [...commentedOutputs, ...(output ? [output] : []), END_MARKER],
  }
})

/** Returns the compiler diagnostics of all examples. Inside the checkout, "dagscope" resolves to the built package. */
function typeCheckExamples() {
  using directory = mkdtempDisposableSync(join(ROOT, 'examples-'))
  for (const { file, source } of examples) writeFileSync(join(directory.path, file), source)
  const flags =
    '--ignoreConfig --module nodenext --target es2023 --types node --allowJs --checkJs --strict false --noEmit --pretty false'
  const command = [
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    ...flags.split(' '),
    ...examples.map(({ file }) => file),
  ]
  const { stdout, stderr } = spawnSync(process.execPath, command, { cwd: directory.path, encoding: 'utf8' })
  return (stdout + stderr)
    .split(/\n(?! )/)
    .filter(Boolean)
    .map((message) => ({
      file: /^example-\d+\.m[jt]s/.exec(message)?.[0],
      message,
    }))
}

const diagnostics = typeCheckExamples()
/**
 * Returns the diagnostics of `example`. A diagnostic with no file, such as an invalid flag, applies to every example.
 */
const getDiagnostics = (example) => diagnostics.filter(({ file = example.file }) => file === example.file)

test.for(examples)('the code at $at type-checks against the library', (example) =>
  expect(getDiagnostics(example)).toEqual([]),
)

test.for(examples)(
  'the program at $at runs to its end, and prints the expected output',
  ({ page, code, source, file, expectedOutputs }, { skip }) => {
    const skipReason = findSkipReason(code)
    if (skipReason) skip(skipReason)
    const { runShell } = createExampleProject({ ...getExampleFiles(page), [file]: source })
    const { status, stdout, stderr } = runShell(`node ${file}`)
    expect(status, stderr).toBe(0)
    for (const expectedOutput of expectedOutputs) expect(stdout).toContain(expectedOutput)
  },
)
