import { run } from '../../src/index.ts'

export const getHost = ({ url }) => new URL(url).host

export const createRedirectHandler =
  (location, status = 302) =>
  (response) =>
    response.writeHead(status, { location }).end()

/** Runs one `http` node and returns its summary. */
export async function callHttp(params, options = {}, fields = {}) {
  return (await run([{ id: 'call', tool: 'http', params, ...fields }], options).result).nodes.call
}
