import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { createServer as everything } from '@modelcontextprotocol/server-everything/dist/server/index.js'

const resolveSupportPath = (path) => fileURLToPath(new URL(path, import.meta.url))

/** Returns the config that starts the official MCP server `name`. */
export const getOfficialServerConfig = (name, ...args) => ({
  command: process.execPath,
  args: [resolveSupportPath(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
})

/** Returns the config that starts an MCP server that simulates errors on request. */
export const getMisbehavingServerConfig = (...args) => ({
  command: process.execPath,
  args: [resolveSupportPath('misbehaving-mcp.mjs'), ...args],
})

/** Serves the official "everything" server on loopback, since its own HTTP mode listens on every interface. */
export async function startEverythingServer({ key = undefined, cors = true } = {}) {
  const sessions = new Map()
  const requests = []
  async function connectTransport(transport) {
    const { server, cleanup } = everything()
    server.server.onclose = () => cleanup(transport.sessionId)
    await server.connect(transport)
    return transport
  }
  const server = createServer(async (request, response) => {
    const { method, headers } = request
    const { pathname, searchParams } = new URL(request.url, 'http://localhost')
    if (cors)
      for (const name of ['allow-origin', 'allow-headers', 'allow-methods', 'expose-headers'])
        response.setHeader(`access-control-${name}`, name === 'allow-headers' ? '*, authorization' : '*')
    if (method === 'OPTIONS') return response.end()
    requests.push({ method, headers })
    if (key && headers.authorization !== `Bearer ${key}`)
      return response.writeHead(401).end(`Bad: ${headers.authorization}`)
    if (pathname === '/messages')
      return sessions.get(searchParams.get('sessionId')).handlePostMessage(request, response)
    if (pathname === '/sse' && method === 'GET') {
      const sseTransport = new SSEServerTransport('/messages', response)
      sessions.set(sseTransport.sessionId, sseTransport)
      return connectTransport(sseTransport)
    }
    const id = headers['mcp-session-id']
    if (pathname !== '/mcp' || (id && !sessions.has(id))) return response.writeHead(404).end()
    const onsessioninitialized = (sessionId) => sessions.set(sessionId, transport)
    const transport =
      sessions.get(id) ??
      (await connectTransport(
        new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized }),
      ))
    return transport.handleRequest(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`
  return {
    origin,
    url: `${origin}/mcp`,
    requests,
    clearSessions: () => sessions.clear(),
    closeConnections: () => server.closeAllConnections(),
    close: () => void server.close().closeAllConnections(),
  }
}
