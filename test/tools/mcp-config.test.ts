import { expect, test } from 'vitest'
import { readMcpConfig } from '../../src/tools/mcp/config.ts'
import { listServerKeys } from '../../src/tools/mcp/keys.ts'

const ENV = { TOKEN: 'abc', GITHUB_PAT: 'ghp', EMPTY: '' }
const parseConfig = (config) => readMcpConfig(config, (name) => ENV[name])
const ENTRY = '"fs": { "command": "npx", "args": ["-y", "files"] }'

test.each([
  ['Claude Desktop', `{ "globalShortcut": "", "mcpServers": { ${ENTRY} } }`],
  ['VS Code', `{\n  // mine\n  "inputs": [],\n  "servers": { ${ENTRY}, },\n}`],
  ["VS Code's settings", `{ "editor.tabSize": 2, "mcp": { "servers": { ${ENTRY} } } }`],
  ['Notepad', `\uFEFF{\r\n"mcpServers": { ${ENTRY} }\r\n}\r\n`],
  ['a top-level server map', `{ ${ENTRY} }`],
  ["a README's fragment", `"mcpServers": { ${ENTRY} }`],
  ['a single entry', `${ENTRY},`],
  ['a file with a disabled server', `{ "mcpServers": { ${ENTRY}, "off": { "command": "x", "disabled": true } } }`],
])('parses the config format of %s', (_, text) => {
  expect(parseConfig(text)).toMatchObject([{ name: 'fs', command: 'npx', args: ['-y', 'files'] }])
})

test('expands variables, and converts numbers to strings', () => {
  const env = { A: '${TOKEN}', B: '${env:TOKEN}', C: '${input:github-pat}', D: '${EMPTY:-none}', E: 8080, F: '$TOKEN' }
  expect(parseConfig({ mcpServers: { s: { command: 'x', env } } })[0].env).toEqual({
    A: 'abc',
    B: 'abc',
    C: 'ghp',
    D: 'none',
    E: '8080',
    F: '$TOKEN',
  })
})

test("does not expand a variable that the server's env defines", () => {
  const remote = {
    command: 'npx',
    args: ['--header', 'Authorization:${AUTH_HEADER}'],
    env: { AUTH_HEADER: 'Bearer k' },
  }
  expect(parseConfig({ mcpServers: { remote } })[0].args).toEqual(remote.args)
})

test.each([
  [{ command: 'x', env: { A: '${MISSING}' } }, 'MISSING is not set'],
  [{ command: 'x', args: '-y files' }, '"args" must be a list'],
  [{ url: 'example.com/mcp' }, 'must start with http://'],
  [{ type: 'stdio' }, 'neither a "command" nor a "url"'],
])('an invalid entry does not affect other entries: %j', (bad, expectedError) => {
  expect(parseConfig({ mcpServers: { bad, good: { serverUrl: 'http://localhost:1/mcp' } } })).toMatchObject([
    { name: 'bad', error: expect.stringContaining(expectedError) },
    { name: 'good', url: 'http://localhost:1/mcp' },
  ])
})

test('a syntax error reports its line number, and contains no key', () => {
  expect(() => parseConfig('{ "mcpServers": {\n"a": { "env": { "KEY" "sk-secret" } } } }')).toThrow(
    /^Line 2: This is not valid JSON: colon expected\.$/,
  )
  expect(() => parseConfig(String.raw`{ "a": { "command": "C:\Programs\x" } }`)).toThrow(
    'each backslash in a path twice',
  )
  expect(() => parseConfig('{ "nodes": [] }')).toThrow('It lists no servers')
})

test('distinguishes keys from other settings', () => {
  const keys = (entry) => listServerKeys(parseConfig({ mcpServers: { entry } })[0]).toSorted()
  const env = {
    API_KEY: 'plain-one',
    GH: 'ghp_a1b2c3d4e5f6a7b8c9d0',
    DATABASE_URL: 'postgres://me:hunter22@db/shop',
    MODEL: 'text-embedding-3-small',
    MAX_TOKENS: '100000',
    AUTH_MODE: 'disabled',
    FILE: '/tmp/a1b2c3d4e5f6a7b8c9d0/memory.json',
  }
  const args = [
    '-y',
    '@scope/server@2026.8.31',
    '--token',
    'plain-two',
    '--api-key=plain-three',
    '--header',
    'Authorization: Bearer plain-four',
  ]
  expect(keys({ command: 'npx', args, env })).toEqual([
    env.GH,
    'hunter22',
    'plain-four',
    'plain-one',
    'plain-three',
    'plain-two',
  ])
  const url = 'https://example.com/s/0f8fad5b-d9cb-469f-a165-70867728950e/mcp?apiKey=plain-five&tools=search'
  expect(keys({ url, headers: { Accept: 'application/json' } })).toEqual([
    '0f8fad5b-d9cb-469f-a165-70867728950e',
    'plain-five',
  ])
})

test('ignores ids and options, and finds keys in lists and connection strings', () => {
  const env = {
    PROJECT_ID: '123e4567-e89b-12d3-a456-426614174000',
    USE_AUTH: 'default',
    BUDGET_TOKENS: '200000',
    ACCESS_KEY: '4815162',
    SECRET_KEY_BASE: 'plain-one',
    API_KEYS: 'plain-two,plain-three',
    CONN: 'Server=shop-db;Password=plain-four;',
  }
  const keys = listServerKeys(parseConfig({ mcpServers: { entry: { command: 'npx', env } } })[0])
  expect(keys.toSorted()).toEqual(['4815162', 'plain-four', 'plain-one', 'plain-three', 'plain-two', env.API_KEYS])
})
