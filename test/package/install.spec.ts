import { existsSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { pathToFileURL } from 'node:url'
import { parseSync, Visitor } from 'vite'
import { App, expect, startBin, test } from '../browser/app.ts'
import { createHttpNode } from '../support/mock-server.ts'
import { startStaticServer } from '../browser/static-host.ts'
import { TempDirectory, createFreshClone, MANIFEST } from './project.ts'

/** Returns a plan whose nodes each load a lazy module: the platform's transport, and the WebAssembly sandbox. */
const createPlan = (server) => ({
  nodes: [
    createHttpNode('price', server),
    { id: 'total', type: 'code', params: { source: 'params.n * 2', n: '{{ $.price.body }}' } },
  ],
})

const createProgram = (
  server,
) => `import { defineTool, parsePlan, replay, run, writeRun, type RunSummary } from 'dagscope'
const plan = parsePlan(${JSON.stringify(createPlan(server))})
const tools = { unused: defineTool<{ n: number }>({ run: ({ n }) => n + 1 }) }
const { result, log } = run(plan, { tools, allowHosts: ['127.0.0.1'] })
const { output }: RunSummary = await result
const refused = await run(plan).result
// @ts-expect-error
export const wrong = () => run(plan, { seed: 'one' })
export const outcome = [output, replay(writeRun(log)).status, refused.status].join()
`
const EXPECTED_OUTPUT = '8,done,failed'

const tempDirectories = []
const registerForCleanup = (directory) => (tempDirectories.push(directory), directory)
test.afterAll(() => tempDirectories.forEach((directory) => directory.remove()))

/** Returns the names of the packages that `files` import, excluding relative imports and Node built-ins. */
function listImportedPackages(directory, files) {
  const specifiers = []
  const recordImport = ({ source }) => typeof source?.value === 'string' && specifiers.push(source.value)
  const imports = new Visitor({
    ImportDeclaration: recordImport,
    ImportExpression: recordImport,
    ExportNamedDeclaration: recordImport,
    ExportAllDeclaration: recordImport,
    TSImportType: recordImport,
    CallExpression: (call) => call.callee.name === 'require' && recordImport({ source: call.arguments[0] }),
  })
  for (const file of files) imports.visit(parseSync(file, readFileSync(directory.path(file), 'utf8')).program)
  const externalSpecifiers = specifiers.filter((name) => !/^[.#]/.test(name) && !isBuiltin(name))
  return new Set(externalSpecifiers.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]))
}

async function expectBinToWork(bin, directory, page, server) {
  directory.write({ 'plan.json': JSON.stringify({ name: 'Installed', ...createPlan(server) }) })
  expect(JSON.parse(await directory.run(`"${bin}" run plan.json --allow-host 127.0.0.1 --json`)).output).toBe(8)
  const { url, stop } = await startBin(bin, directory.path('plan.json'))
  try {
    const app = new App(page)
    await page.goto(url)
    await expect(app.getNode('total')).toBeVisible()
    await app.runForReal()
    await app.expectRun('done')
  } finally {
    stop()
  }
}

async function expectLibraryToWork(project, page, server) {
  for (const name of ['react', 'react-dom', '@xyflow', 'vite', '@temporalio'])
    expect(existsSync(project.path(`node_modules/${name}`)), name).toBe(false)
  const tools = ['typescript', 'vite', '@types/node'].map((name) => `"${name}@${MANIFEST.devDependencies[name]}"`)
  await project.run(`npm install --save-dev ${tools.join(' ')}`)
  project.write({
    'program.ts': createProgram(server),
    'server.ts': `import { folderKnowledge } from 'dagscope/node'\nimport { outcome } from './program.js'\nconsole.log(outcome, typeof folderKnowledge)`,
    'page.ts': `import { outcome } from './program.js'\ndocument.title = outcome`,
    'index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/page.ts"></script>',
  })
  await project.run('npx tsc --strict --module nodenext --lib es2023 --types node --outDir built server.ts')
  expect(await project.run('node built/server.js')).toBe(`${EXPECTED_OUTPUT} function\n`)

  await project.run('npx tsc --strict --module preserve --noEmit page.ts')
  expect(await project.run('npx vite build --base ./ 2>&1')).not.toMatch(/externalized for browser/)
  const { url, stop } = await startStaticServer(project.path('dist'))
  try {
    await page.goto(url)
    await expect(page).toHaveTitle(EXPECTED_OUTPUT)
  } finally {
    stop()
  }

  const { createServer } = await import(pathToFileURL(project.path('node_modules/vite/dist/node/index.js')).href)
  const dev = await (await createServer({ root: project.root, server: { host: '127.0.0.1', port: 0 } })).listen()
  try {
    await page.goto(dev.resolvedUrls.local[0])
    await expect(page).toHaveTitle(EXPECTED_OUTPUT, { timeout: 120_000 })
  } finally {
    await dev.close()
  }
}

async function installPackage(source) {
  const project = registerForCleanup(new TempDirectory())
  project.write({ 'package.json': '{ "type": "module" }' })
  await project.run(`npm install "${source}"`)
  return project
}

test('the packed package contains only the required files and dependencies, and works', async ({
  page,
  startMockServer,
}) => {
  const server = await startMockServer(({ json }) => json(4))
  const clone = registerForCleanup(await createFreshClone())
  const [{ filename, files }] = JSON.parse(await clone.run('npm pack --json'))
  const paths = files.map(({ path }) => path)
  expect(paths.filter((path) => !path.startsWith('dist/')).toSorted()).toEqual(['LICENSE', 'README.md', 'package.json'])
  expect(paths.filter((path) => /\.map$|(?<!\.d)\.tsx?$/.test(path))).toEqual([])
  const imported = listImportedPackages(
    clone,
    paths.filter((path) => /^dist\/(?!site)/.test(path)),
  )
  expect(Object.keys(MANIFEST.dependencies).filter((name) => !imported.has(name))).toEqual([])
  expect([...imported].filter((name) => !MANIFEST.dependencies[name] && !MANIFEST.peerDependencies[name])).toEqual([])

  const project = await installPackage(clone.path(filename))
  await expectBinToWork(project.path('node_modules/.bin/dagscope'), project, page, server)
  await expectLibraryToWork(project, page, server)
})

test('a git URL installs into a project', async ({ page, startMockServer }) => {
  const server = await startMockServer(({ json }) => json(4))
  const project = await installPackage(`git+${pathToFileURL(registerForCleanup(await createFreshClone()).root)}`)
  await expectBinToWork(project.path('node_modules/.bin/dagscope'), project, page, server)
  await expectLibraryToWork(project, page, server)
})
