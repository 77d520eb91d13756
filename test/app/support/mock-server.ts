import { onTestFinished } from 'vitest'
import { listenOnMockServer } from '../../support/mock-server.ts'

/** Starts a mock server that closes when the test ends. By default it responds with an empty JSON object. */
export async function startMockServer(handleCall = ({ json }) => json({})) {
  const server = await listenOnMockServer(handleCall)
  onTestFinished(server.close)
  return server
}
