import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/**
 * Starts a loopback server that closes when the test ends. `handleRequest` receives the response and the recorded
 * request.
 */
export async function startMockServer(handleRequest) {
  const requests = []
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request
    const closed = new Promise((resolve) => response.on('close', resolve))
    const body = await text(request).catch(() => '')
    const recordedRequest = { method, url, headers, body, closed, index: requests.length }
    requests.push(recordedRequest)
    await handleRequest(response, recordedRequest)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => void server.close().closeAllConnections()
  onTestFinished(close)
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close }
}

export function formatStreamChunk(content, finish_reason = null) {
  return `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`
}

export function startEventStream(response) {
  return response.writeHead(200, { 'content-type': 'text/event-stream' })
}

export function sendModelReply(response, content, finishReason = 'stop') {
  startEventStream(response).end(`${formatStreamChunk(content)}${formatStreamChunk('', finishReason)}data: [DONE]\n\n`)
}

export function sendJson(response, status, value, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(typeof value === 'string' ? value : JSON.stringify(value))
}

/** Starts a mock model server that returns `replies` in order, and then repeats the last one. */
export function startMockModel(...replies) {
  return startMockServer((response, { index }) => sendModelReply(response, replies[index] ?? replies.at(-1)))
}

/**
 * Pairs of an HTTP status and the number of attempts, out of three, that a call makes if the server always returns it.
 */
export const CALLS_BY_STATUS = [
  [400, 1],
  [401, 1],
  [429, 3],
  [503, 3],
]
