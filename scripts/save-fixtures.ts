// Saves a build's run files and browser storage as backward-compatibility fixtures. Usage: tsx scripts/save-fixtures.ts
// NAME [BIN], where NAME is the version or the commit of the build.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { App, expect, startBin } from '../test/browser/app.ts'
import { findBrowser } from './find-browser.js'

const [name, bin = 'dist/cli/dagscope.js'] = process.argv.slice(2)
if (!name) throw new Error('Missing argument NAME, the name of the build.')
const SOURCE = 'test/fixtures/saved/source.yaml'
const getFixturePath = (file) => `test/fixtures/saved/${name}/${file}`
const runDagscope = (args, input?) => spawnSync(process.execPath, [bin, ...args], { input, encoding: 'utf8' }).stdout
mkdirSync(getFixturePath(''))

const source = readFileSync(SOURCE, 'utf8')
const [keyless] = source.split('  # Only a simulation')
runDagscope(['run', '-', '--out', getFixturePath('paused.run.jsonl')], keyless)
runDagscope(['run', SOURCE, '--simulate', '--out', getFixturePath('simulated.run.jsonl')])
runDagscope([
  'fork',
  getFixturePath('simulated.run.jsonl'),
  '--from',
  'last',
  '--set',
  'each=[7]',
  '--yes',
  '--out',
  getFixturePath('fork.run.jsonl'),
])
for (const run of ['paused', 'simulated', 'fork'])
  writeFileSync(
    getFixturePath(`${run}.summary.json`),
    runDagscope(['replay', getFixturePath(`${run}.run.jsonl`), '--json']),
  )

const { url, stop } = await startBin(bin)
const browser = await chromium.launch({ executablePath: findBrowser() })
try {
  const page = await browser.newPage()
  const app = new App(page)
  await page.goto(url)
  await app.setModel('http://localhost:11434/v1', 'dummy-key')
  await app.openText(source)
  await expect(app.getNode('sign_off')).toBeVisible()
  await page.getByLabel('Title').fill('Kept 计划, edited')
  await app.setSpeed('Max')
  await app.getButton('Run').click()
  await app.getButton('Approve').first().click()
  await app.expectRun('degraded')
  await app.getButton('Edit').click()
  await app.selectNode('last')
  await page.keyboard.press('b')
  writeFileSync(getFixturePath('plan.yaml'), await app.downloadText('plan'))
  const [storage] = (await page.context().storageState({ indexedDB: true })).origins
  writeFileSync(getFixturePath('browser.json'), `${JSON.stringify({ ...storage, origin: undefined })}\n`)
} finally {
  await browser.close()
  stop()
}
