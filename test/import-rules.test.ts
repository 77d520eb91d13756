import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import * as rules from '../import-rules.js'
import { findViolations } from '../scripts/check-imports/find-violations.js'

/** Writes `sources`, a map from paths under src/ to code, to a temporary project, and returns its directory. */
function createProject(sources) {
  const root = mkdtempSync(join(tmpdir(), 'dagscope-imports-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const imports = { '#transport': { node: './src/security/a.ts', default: './src/plan/a.ts' } }
  writeFileSync(join(root, 'package.json'), JSON.stringify({ imports }))
  for (const [path, code] of Object.entries(sources)) {
    mkdirSync(dirname(join(root, 'src', path)), { recursive: true })
    writeFileSync(join(root, 'src', path), code)
  }
  return root
}

const checkSources = (sources) => findViolations(createProject(sources), rules)

test('allows imports of earlier layers, of subdirectories and of restricted modules by their listed paths', () => {
  const violations = checkSources({
    'plan/a.ts': "import './values/a.ts'; import 'zod'",
    'index.ts': "export * from './plan/a.ts'",
    'security/transport-node.ts': "import 'node:dns/promises'",
    'node/cli/a.ts': "import 'node:fs'; import '../../index.ts'; new URL('../site', import.meta.url)",
    'app/state/a.ts': "import 'zustand/vanilla'; import './store.ts'; import '../../plan/a.ts'",
    'app/features/canvas/a.tsx': "import 'react'; import './overview/a.ts'; import '../../state/a.ts'",
    'app/entries/a.tsx': "import '../features/canvas/a.tsx'; import '../../../public/icon.svg?raw'",
  })
  expect(violations).toEqual([])
})

test.each([
  "import { a } from '../runtime/a.ts'",
  "import '../runtime/a.ts'",
  "import type { A } from '../runtime/a.ts'",
  "type A = import('../runtime/a.ts').A",
  "export { a } from '../runtime/a.ts'",
  "export type * from '../runtime/a.ts'",
  "const load = () => import('../runtime/a.ts')",
  'const load = () => import(`../runtime/a.ts`)',
  "new Worker(new URL('../runtime/a.ts', import.meta.url))",
  "import.meta.glob(['../runtime/*.ts'])",
])('reports a later layer in: %s', (code) => {
  expect(checkSources({ 'plan/a.ts': `// é\n${code}`, 'runtime/a.ts': '' })).toEqual([
    expect.stringMatching(/^src\/plan\/a.ts:2 imports '..\/runtime\/[a*].ts': plan may not import runtime$/),
  ])
})

test.each([
  ['core/log/a.ts', '../scheduler/a.ts', 'core/log may not import core/scheduler'],
  ['planner/a.ts', '../telemetry/a.ts', 'planner may not import telemetry'],
  ['tools/a.ts', '../index.ts', 'tools may not import index.ts'],
  ['node/a.ts', '../app/ui/a.ts', 'node may not import app/ui'],
  ['app/entries/a.ts', '../../node/a.ts', 'app/entries may not import node'],
  ['app/features/a/a.ts', '../b/a.ts', 'app/features/a may not import app/features/b'],
  ['app/features/a/a.ts', '../../shell/a.ts', 'app/features/a may not import app/shell'],
  ['app/shell/a.ts', '../features/a/a.ts', 'app/shell may not import app/features/a'],
  ['runtime/a.ts', '#transport', 'runtime may not import security'],
  ['node/a.ts', '../../test/a.ts', 'node may not import ../test'],
  ['app/shell/a.ts', '../state/store.ts', 'only app/state may import app/state/store.ts'],
  ['app/ui/a.ts', 'zustand/vanilla', 'only app/state may import zustand'],
  ['node/a.ts', 'react', 'only app may import react'],
  ['plan/a.ts', '@xyflow/react', 'only app may import @xyflow/*'],
  ['app/ui/a.ts', 'node:fs/promises', 'may import node:*'],
  ['security/a.ts', 'fs', 'may import node:*'],
])('reports %s importing %s', (file, specifier, reason) => {
  const violations = checkSources({ [file]: `import '${specifier}'` })
  expect(violations).toEqual([expect.stringContaining(`src/${file}:1 imports '${specifier}'`)])
  expect(violations[0]).toContain(reason)
})

test.each(['utils', 'core', 'app/hooks', 'app/features'])('reports the unlisted directory %s', (directory) => {
  expect(checkSources({ [`${directory}/a.ts`]: '' })).toEqual([
    `src/${directory} has files that import-rules.js does not list`,
  ])
})

test('reports a type-only cycle between a directory and its child, through different files', () => {
  const violations = checkSources({
    'plan/a.ts': "import './values/a.ts'",
    'plan/values/b.ts': "import type { B } from '../b.ts'",
  })
  expect(violations).toEqual([
    `Import cycle: src/plan -> src/plan/values -> src/plan
  src/plan/a.ts:1 imports './values/a.ts'
  src/plan/values/b.ts:1 imports '../b.ts'`,
  ])
})

test('the command prints a cycle of three directories once and exits with code 1', () => {
  const cwd = createProject({
    'formats/a/a.ts': "import '../b/a.ts'",
    'formats/b/a.ts': "import '../c/a.ts'",
    'formats/c/a.ts': "import '../a/a.ts'",
  })
  const { status, stdout } = spawnSync(process.execPath, [resolve('scripts/check-imports/main.js')], { cwd })
  expect(status).toBe(1)
  expect(String(stdout).match(/^Import cycle.*/gm)).toEqual([
    'Import cycle: src/formats/a -> src/formats/b -> src/formats/c -> src/formats/a',
  ])
})
