// A stdio MCP server that simulates errors that the official servers never produce. Its argument selects a startup
// failure mode.
import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const mode = process.argv[2]
const appendLogLine = (line) => process.env.NOTES && appendFileSync(process.env.NOTES, `${line}\n`)
const sendMessage = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const createTextResult = (...texts) => ({ content: texts.map((part) => ({ type: 'text', text: part })) })
const createToolDefinition = (name, fields) => ({ name, inputSchema: { type: 'object' }, ...fields })

const TOOL_PAGES = [
  [
    createToolDefinition('say'),
    createToolDefinition('fail'),
    createToolDefinition('die'),
    createToolDefinition('hang'),
  ],
  [
    createToolDefinition('http', { description: `Uses ${process.env.API_KEY}` }),
    createToolDefinition('a.b'),
    createToolDefinition('a/b'),
  ],
  [createToolDefinition('odd', { inputSchema: { type: 'object', properties: { id: { pattern: '(?P<n>\\d+)\\_' } } } })],
]

const TOOL_HANDLERS = {
  say: ({ parts }) => createTextResult(...parts),
  fail: () => ({ ...createTextResult(`No entry for ${process.env.API_KEY}`), isError: true }),
  die() {
    console.error(`Fatal error with ${process.env.API_KEY}`)
    process.exit(1)
  },
  hang: () => appendLogLine('hanging'),
  'a/b': () => createTextResult('slash'),
  odd: ({ id }) => createTextResult(id),
}

appendLogLine(`pid ${process.pid}`)
console.log('A banner that is not JSON')
if (mode === 'crash') throw new Error(`The key ${process.env.API_KEY} is wrong`)
if (mode === 'stubborn') setInterval(() => {}, 1000)

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line)
  const page = Number(params.cursor ?? 0)
  const serverInfo = { name: 'misbehaving', version: '1' }
  if (method === 'notifications/cancelled') appendLogLine('cancelled')
  else if (method === 'initialize')
    sendMessage({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } })
  else if (method === 'tools/list')
    sendMessage({ id, result: { tools: TOOL_PAGES[page], nextCursor: TOOL_PAGES[page + 1] && String(page + 1) } })
  else if (method === 'tools/call') {
    const result = TOOL_HANDLERS[params.name](params.arguments)
    if (result) sendMessage({ id, result })
  }
}
