import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './blocks.ts'

const BROKEN_PLAN = readFileSync(join(ROOT, 'src/app/examples/broken.yaml'), 'utf8')
const ECHO_TOOLS = 'export default { echo: async ({ text }) => text }'
const PRICE_DEFINITIONS = `
  const plan = { nodes: [{ id: 'price', tool: 'lookup' }] }
  const tools = { lookup: async () => 9 }`

const createDraftPlan = (text) => ({ nodes: [{ id: 'draft', tool: 'echo', params: { text } }] })

/**
 * What an example expects the reader to supply, and checks of its result. An entry applies to the code block that
 * contains `text`.
 *
 * - `files` are added to the project.
 * - `before` and `after` are commands or code that run around the block.
 * - `placeholders` maps each placeholder in the block to its value.
 * - `output` must appear in the standard output.
 */
export const EXAMPLE_CONTEXTS = [
  {
    text: 'dagscope fork run.jsonl --from draft',
    files: { 'plan.yaml': createDraftPlan('a'), 'edited.yaml': createDraftPlan('b'), 'tools.mjs': ECHO_TOOLS },
    before: 'dagscope run plan.yaml --tools tools.mjs --out run.jsonl',
    output: 'draft',
  },
  {
    text: 'dagscope why failed.jsonl',
    files: {
      'plan.yaml': `
        - { id: fetch, tool: fetch, retry: { max_attempts: 3 } }
        - { id: parse, tool: fetch, depends_on: [fetch] }
        - { id: report, tool: fetch, depends_on: [parse] }`,
      'tools.mjs': "export default { fetch: { idempotent: true, run: async () => { throw new Error('503') } } }",
    },
    before: 'dagscope run plan.yaml --tools tools.mjs --out failed.jsonl # exits with 1',
  },
  { text: '--seed SEED', files: { 'plan.yaml': createDraftPlan('a') }, placeholders: { SEED: '7' } },
  {
    text: 'dagscope run release.yaml',
    files: { 'release.yaml': { nodes: [{ id: 'sign_off', type: 'approval' }] }, 'tools.mjs': ECHO_TOOLS },
  },
  {
    text: 'dagscope run broken.yaml',
    files: { 'broken.yaml': BROKEN_PLAN, 'fixed.yaml': BROKEN_PLAN.replace('totals.revenu ', 'totals.revenue ') },
    output: 'chart → report → send',
  },
  { text: "// 'done', 8", after: 'console.log(status, output)', output: 'done 8' },
  {
    text: "breakpoints: [{ node: 'price'",
    before: PRICE_DEFINITIONS,
    after: "console.log('output', (await handle.result).output)",
    output: 'output 5',
  },
  {
    text: 'new RunWriter()',
    before: PRICE_DEFINITIONS,
    after: "console.log((await import('node:fs')).readFileSync('run.jsonl', 'utf8'))",
    output: '"output":9',
  },
  {
    text: "addNodes([{ id: 'deepen'",
    before: 'const find = (query) => query',
    after: `
      const nodes = [
        { id: 'search', tool: 'search', params: { query: 'tea' } },
        { id: 'answer', tool: 'fetch_page', depends_on: ['search'] },
      ]
      const result = await run({ nodes }, { tools: { search, fetch_page: async () => 'text' } }).result
      console.log('deepen', result.nodes.deepen.status)`,
    output: 'deepen done',
  },
  { text: "page: 'http://127.0.0.1:4717", before: PRICE_DEFINITIONS },
]

export const getExampleContext = (code) => EXAMPLE_CONTEXTS.find(({ text }) => code.includes(text)) ?? {}
