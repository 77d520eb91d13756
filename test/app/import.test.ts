import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { importFile } from '../../src/index.ts'
import { createMockNode } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'

const XSS_PAYLOAD = '</script><img src=x onerror="alert(1)"><!-- \u0007 &amp; $& ]]>'
const readFixture = (name) => readFileSync(`test/plans/${name}`, 'utf8')
const createTaskBenchLine = (request, ...nodes) =>
  JSON.stringify({ user_request: request, task_nodes: nodes.map(([task, ...args]) => ({ task, arguments: args })) })

async function simulateXssPlan(app) {
  const failing = { name: XSS_PAYLOAD, simulate: { attempts: [{ error: XSS_PAYLOAD }] } }
  const nodes = [
    createMockNode('a', { simulate: { output: XSS_PAYLOAD } }),
    createMockNode('b', { depends_on: ['a'], ...failing }),
  ]
  await app.openPlan({ nodes: [...nodes, createMockNode('c', { depends_on: ['b'] })] })
  await app.runSimulation('failed')
}

for (const file of readdirSync('test/plans').filter((name) => name.includes('.'))) {
  test(`${file} opens and simulates`, async () => {
    const app = await openEditor()
    await app.openText(readFileSync(`test/plans/${file}`), file)
    const [{ plan }] = await importFile(readFileSync(`test/plans/${file}`, 'utf8'))
    await expect(app.title).toHaveValue(plan.name ?? file.replace(/\.\w+$/, ''))
    await app.runSimulation('done')
  })
}

test('an unparsable file reports the line number and changes no state', async () => {
  const app = await openEditor()
  await app.openText('nodes:\n  - id: a\n   tool: t\n', 'broken.yaml')
  await expect(app.alert).toContainText(/broken\.yaml.*line 3/)
  await expect(app.getNode('tickets')).toBeVisible()

  await app.runSimulation('degraded')
  const lines = (await app.downloadText('run')).trimEnd().split('\n')
  await app.openText(lines.with(4, '{"seq').join('\n'), 'damaged.jsonl')
  await expect(app.alert).toContainText(/damaged\.jsonl.*line 5/)
  await app.openText(lines.join('\n').slice(0, -9), 'torn.jsonl')
  await expect(app.getByText(`Line ${lines.length} is truncated`)).toBeVisible()
  await app.expectNodes({ answer: 'done' })
})

test('pasted LangGraph Mermaid opens and simulates', async () => {
  const app = await openEditor()
  await expect(app.getButton('Run')).toBeVisible()
  await app.paste(readFixture('langgraph/supervisor.mmd'))
  await expect(app.getByText('Imported from Mermaid.')).toBeVisible()
  await expect(app.getNode('supervisor_loop/coder')).toBeVisible()
  await app.runSimulation('done')
  await app.expectNodes({ report: 'done' })
})

test('one of several plans is chosen, and its error is marked and fixed', async () => {
  const app = await openEditor()
  const lines = [
    createTaskBenchLine('Crop it', ['Crop']),
    createTaskBenchLine('Dub it', ['Hear'], ['Say', '<node-1>']),
    '{"task_nodes": [',
  ]
  await app.openText(lines.join('\n'), 'plans.jsonl')
  const dialog = app.getByRole('dialog', { name: 'Choose a plan' })
  await expect(dialog.locator('.status')).toHaveText(['Valid', 'Errors: 1', 'Unreadable'])
  await dialog.getByRole('textbox').fill('dub')
  await app.press('Enter')
  await expect(app.getNode('say')).toHaveAttribute('class', /has-error/)
  await app.getButton('Use “hear”').first().click()
  await expect(app.getEdge('hear', 'say')).toHaveCount(1)
  await app.runSimulation('done')
  await app.clickMenuItem('Library', 'Choose another')
  await dialog.getByRole('button', { name: /Crop it/ }).click()
  await expect(app.getNode('crop')).toBeVisible()
})

test('a file of unknown format is rejected with a list of the supported formats', async () => {
  const app = await openEditor()
  await app.openText('name,age\nAda,36\n', 'people.csv')
  await expect(app.alert).toContainText(/people\.csv cannot be opened.*line 1.*Supported formats: .*Mermaid/)
})

test('a run exported as Mermaid or OTLP can be imported again', async () => {
  const app = await openEditor()
  await simulateXssPlan(app)
  const [chart, trace] = [await app.exportFile('Export as Mermaid'), await app.exportFile('Export run as OTLP')]
  expect(chart.text).toContain('class b failed')
  await app.openText(chart.text, 'chart')
  await expect(app.getByText('Imported from Mermaid.')).toBeVisible()
  await expect(app.getNode('b')).toContainText('</script><img')
  await app.openText(trace.text, 'trace')
  await app.expectNodes({ a: 'done', b: 'failed', c: 'skipped' })
})
