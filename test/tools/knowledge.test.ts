import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { memoryKnowledge, run } from '../../src/index.ts'
import { folderKnowledge } from '../../src/node/index.ts'
import { splitPassages } from '../../src/tools/builtin/rag-search/passages.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockServer } from '../support/loopback.ts'
import { handleServiceRequest } from '../support/services.ts'

const callTool = async (knowledge, tool, params) =>
  (await run([{ id: 'a', tool, params }], { knowledge }).result).nodes.a
const searchTitles = async (knowledge, query) =>
  (await callTool(knowledge, 'rag_search', { query })).output.hits.map(({ title }) => title)
const saveAndGetTitle = async (knowledge, params) => (await callTool(knowledge, 'save_document', params)).output.title

const NOTES = {
  Trains: 'Bicycles go in the luggage car of the night train.',
  Keys: 'Rotating an API key: make a new one, then revoke the old. See our policies.',
  Café: 'Opening hours are 8 to 5. The category is food. Planning a class?',
  故宫: '故宫博物院的开放时间是八点半，门票需要提前在ＡＰＰ上预约。',
}

test.each([
  ['Can I take a bicycle on the night train?', ['Trains']],
  ['rotate keys', ['Keys']],
  ['policy', ['Keys']],
  ['plans', ['Café']],
  ['classes', ['Café']],
  ['cafe', ['Café']],
  ['cat', []],
  ['what is the capital of Peru', []],
  ['故宫几点开放？', ['故宫']],
  ['博物', ['故宫']],
  ['app预约', ['故宫']],
  ['明天的天气', []],
  ['(.*) [', []],
])('"%s" finds %j', async (query, titles) => expect(await searchTitles(memoryKnowledge(NOTES), query)).toEqual(titles))

test('score is the fraction of query words matched, or 0 with no documents', async () => {
  const getScore = async (texts) =>
    (await callTool(memoryKnowledge(texts), 'rag_search', { query: 'night train dogs fare' })).output.score
  expect([await getScore(NOTES), await getScore({})]).toEqual([0.5, 0])
})

test('a rare word ranks higher than a common one', async () => {
  const texts = { a: 'train train train', b: 'train ticket', c: 'bicycle shed', d: 'train station' }
  expect((await searchTitles(memoryKnowledge(texts), 'train bicycle'))[0]).toBe('c')
})

test('passages respect the length limit, and drop only whitespace', async () => {
  const fragment = fc.constantFrom('word ', '蜜蜂。', '🐝'.repeat(333), '\n\n', '\r\n', '\n# Head\n', 'x'.repeat(701))
  const checkPassages = (fragments) => {
    const passages = splitPassages(fragments.join(''))
    expect(passages.every((passage) => passage.length <= 1000 && passage.isWellFormed())).toBe(true)
    expect(passages.join('').replace(/\s/g, '')).toBe(fragments.join('').replace(/\s/g, ''))
  }
  await fc.assert(fc.property(fc.array(fragment, { maxLength: 40 }), checkPassages), { seed: 1 })
})

test.each([
  ['memory', () => memoryKnowledge(), ''],
  ['a directory', () => folderKnowledge(createCliWorkspace().path('new')), '.md'],
])('saving to %s never overwrites, and is idempotent', async (_, createStore, extension) => {
  const knowledge = createStore()
  expect(await saveAndGetTitle(knowledge, { content: '# Bees\nThey dance.' })).toBe(`Bees${extension}`)
  expect(await saveAndGetTitle(knowledge, { content: '# Bees\nThey dance.' })).toBe(`Bees${extension}`)
  expect(await saveAndGetTitle(knowledge, { title: 'Bees', content: { they: 'hum' } })).toBe(`Bees (2)${extension}`)
  expect(await searchTitles(knowledge, 'hum')).toEqual([`Bees (2)${extension}`])
  const longTitle = '蜂'.repeat(200)
  const titles = await Promise.all(
    ['a', 'b', 'c'].map((content) => saveAndGetTitle(knowledge, { title: longTitle, content })),
  )
  expect(new Set(titles).size).toBe(3)
  expect((await callTool(knowledge, 'save_document', { content: ' ' })).error).toContain('nothing to save')
  expect(await knowledge.documents()).toHaveLength(5)
})

test('a title maps only to a text file directly in the knowledge directory', async () => {
  const { path } = createCliWorkspace()
  for (const title of ['../out', '.bashrc', 'run.sh', 'CON', '..'])
    await saveAndGetTitle(folderKnowledge(path('kb')), { title, content: 'x' })
  expect(readdirSync(path(''))).toEqual(['kb'])
  expect(readdirSync(path('kb')).toSorted()).toEqual(['Untitled.md', '_CON.md', 'bashrc.md', 'out.md', 'run.sh.md'])
})

test('a directory search reflects file changes, and excludes hidden files and symlinks', async () => {
  const { path, write } = createCliWorkspace({ 'outside.txt': 'bees' })
  mkdirSync(path('kb/sub'), { recursive: true })
  for (const name of ['sub/a.TXT', '.hidden.md', 'photo.png']) write(`kb/${name}`, '\uFEFFbees\r\n')
  symlinkSync(path('outside.txt'), path('kb/link.txt'))
  const knowledge = folderKnowledge(path('kb'))
  expect((await callTool(knowledge, 'rag_search', { query: 'bees' })).output.hits).toEqual([
    { title: 'sub/a.TXT', text: 'bees', score: 1 },
  ])
  write('kb/sub/a.TXT', 'wasps')
  expect([await searchTitles(knowledge, 'bees'), await searchTitles(knowledge, 'wasps')]).toEqual([[], ['sub/a.TXT']])
  rmSync(path('kb/sub'), { recursive: true })
  expect(await searchTitles(knowledge, 'wasps')).toEqual([])
  writeFileSync(path('kb/old.txt'), Buffer.from('\uFEFFbees', 'utf16le'))
  expect(await searchTitles(knowledge, 'bees')).toEqual(['old.txt'])
})

test('a Windows-1252 file is reported as skipped, and is not overwritten', async () => {
  const { path, json } = createCliWorkspace({
    'good.md': 'bees',
    'find.plan': `nodes:
      - { id: find, tool: rag_search, params: { query: bees } }
      - { id: save, tool: save_document, params: { title: old.txt, content: wasps }, depends_on: [find] }`,
  })
  writeFileSync(path('old.txt'), 'Müller keeps bees', 'latin1')
  const { value, stderr } = await json(['run', 'find.plan', '--knowledge', '.'])
  expect(value.nodes.find.output).toMatchObject({
    hits: [{ title: 'good.md' }],
    skipped: [{ title: 'old.txt', error: expect.stringContaining('Windows-1252') }],
  })
  expect(stderr.match(/Skipped in the knowledge base: old\.txt is not UTF-8/g)).toHaveLength(1)
  expect(value.nodes.save.output).toEqual({ title: 'old (2).txt' })
})

test('the CLI reads service URLs from flags and the environment, and persists documents between runs', async () => {
  const { url } = await startMockServer(handleServiceRequest)
  const { json, dagscope, read } = createCliWorkspace({
    'save.yaml': `nodes:
      - { id: w, tool: get_weather, params: { city: Lisbon } }
      - { id: s, tool: save_document, params: { title: Today, content: 'It is {{ $.w.sky }}' } }`,
    'find.yaml': 'nodes: [{ id: f, tool: rag_search, params: { query: clear } }]',
  })
  await json(['run', 'save.yaml', '--service', `weather=${url}`], { env: { DAGSCOPE_GEOCODING_URL: url } })
  expect(read('knowledge/Today.md')).toBe('It is clear')
  expect((await json(['run', 'find.yaml'])).value.output.hits).toMatchObject([{ title: 'Today.md' }])
  for (const flag of [
    ['--service', 'wiki=x'],
    ['--service', 'weather=localhost:1'],
    ['--knowledge', 'nowhere'],
  ])
    expect((await dagscope(['run', 'find.yaml', ...flag])).code).toBe(2)
})
