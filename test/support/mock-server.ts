// Shared by the Playwright and Vitest tests of the page, so it imports neither framework.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** Starts a mock server on loopback. It records its requests in `calls`, and whether the client aborted them. */
export async function listenOnMockServer(handleCall, { cors = true } = {}) {
  const calls = []
  const server = createServer(async (request, response) => {
    if (cors)
      response
        .setHeader('access-control-allow-origin', '*')
        .setHeader('access-control-allow-headers', 'authorization, content-type, user-agent')
    if (request.method === 'OPTIONS') return response.end()
    const call = { url: request.url, headers: request.headers, body: await text(request), aborted: false }
    response.on('close', () => (call.aborted = !response.writableEnded))
    const json = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
    handleCall({ ...call, response, json, count: calls.push(call) })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    calls,
    close: () => void server.close().closeAllConnections(),
  }
}

export const listPaths = ({ calls }) => calls.map(({ url }) => url)

/** Writes `content` to `response` as an OpenAI-compatible streamed chat completion. */
export function streamReply(response, content) {
  const writeChunk = (choice, usage?) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], usage })}\n\n`)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  writeChunk({ delta: { content } })
  writeChunk({ delta: {}, finish_reason: 'stop' }, { prompt_tokens: 60, completion_tokens: 40 })
  response.end('data: [DONE]\n\n')
}

export const createMockNode = (id, fields = {}) => ({
  id,
  tool: 't',
  ...fields,
  simulate: { latency: '100ms', output: id, ...fields.simulate },
})

export const createHttpNode = (id, { url }, fields = {}) => ({
  id,
  tool: 'http',
  ...fields,
  params: { url: `${url}/${id}`, ...fields.params },
})
