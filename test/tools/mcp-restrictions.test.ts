import { expect, onTestFinished, test } from 'vitest'
import { connectMcp } from '../../src/node/index.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { getMisbehavingServerConfig } from '../support/mcp.ts'

async function connectServer(settings, config = {}) {
  const { path, read } = createCliWorkspace()
  const server = { ...getMisbehavingServerConfig(), env: { NOTES: path('started.log') }, ...settings }
  const { servers, close } = await connectMcp({ servers: { server }, ...config })
  onTestFinished(close)
  return { servers, hasStarted: read('started.log') !== '' }
}

test.each([
  [{ sandboxEnabled: true }, 'It sets "sandboxEnabled"'],
  [{ sandbox: { network: { allowedDomains: [] } } }, 'It sets "sandbox"'],
  [{ disabledTools: ['d*'] }, 'Its "disabledTools" must be a list of exact tool names'],
])('a server with %j is rejected with its name in the error, and never starts', async (settings, cause) => {
  expect(await connectServer(settings)).toEqual({
    servers: [{ name: 'server', tools: [], error: expect.stringContaining(`"server" cannot be used. ${cause}`) }],
    hasStarted: false,
  })
})

test.each([
  [{ disabled: 'true' }, {}],
  [{ isActive: false }, {}],
  [{}, { mcp: { excluded: ['server'] } }],
  [{}, { mcp: { allowed: ['other'] } }],
  [{}, { disabledMcpServers: ['server'] }],
])('a server with %j in a file with %j never starts', async (settings, config) => {
  expect(await connectServer(settings, config)).toEqual({ servers: [], hasStarted: false })
})

test.each([
  [{ includeTools: ['say', 'die'], excludeTools: ['die'], sandboxEnabled: false }, ['say']],
  [{ tools: ['*'], disabledTools: ['fail', 'die', 'hang', 'http', 'a.b'] }, ['say', 'a_b_2', 'odd']],
  [{ tools: [] }, []],
])('a server with %j has only the tools %j', async (settings, names) => {
  expect((await connectServer(settings)).servers[0].tools).toEqual(names.map((name) => `server__${name}`))
})
