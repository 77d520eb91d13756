// oxlint-disable no-restricted-imports -- only Node loads this file
import { lookup } from 'node:dns'
import { isIP, type LookupFunction } from 'node:net'
import type { Dispatcher } from 'undici'
import { getUnbracketedHostname, isPrivateAddress } from './private-address.ts'
import type { Transport } from './transport.ts'

class PrivateAddressError extends Error {}

/**
 * The socket connects to the addresses validated here, which prevents DNS rebinding between the check and the request.
 */
const lookupPublicAddress: LookupFunction = (name, options, callback) =>
  lookup(name, options, (error, result, family) => {
    const addresses = typeof result === 'string' ? [result] : result?.map(({ address }) => address)
    callback(error ?? (addresses.some(isPrivateAddress) ? new PrivateAddressError() : null), result, family)
  })

/** Only the plan's timeouts apply. A model on a CPU can exceed Node's five-minute default on a long prompt. */
const DISABLED_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 }

type Fetch = (address: unknown, init: unknown) => Promise<Response>

/** undici calls `onRequestStart` after DNS, TCP and TLS have succeeded, before it writes the request's first byte. */
function observeRequestStart(onStart: () => void): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) =>
    dispatch(options, {
      ...handler,
      onRequestStart(controller, context) {
        onStart()
        handler.onRequestStart?.call(this, controller, context)
      },
    })
}

/** Opens two pools, so that a connection to a private host allowed for one run is never reused by another run. */
async function openPools(): Promise<Record<'anywhere' | 'publicOnly', Fetch>> {
  // Imported lazily: undici loads more slowly than all other modules together, and most commands make no request.
  const { Agent, fetch } = await import('undici')
  const createPool = (options: object): Fetch => {
    const agent = new Agent({ ...DISABLED_TIMEOUTS, ...options })
    return async (address, init) => {
      let hasStarted = false
      const dispatcher = agent.compose(observeRequestStart(() => (hasStarted = true)))
      try {
        return (await fetch(address as URL, { ...(init as object), dispatcher })) as unknown as Response
      } catch (error) {
        // Any other error is the signal's abort reason, which other requests share.
        throw error instanceof TypeError ? Object.assign(error, { noEffect: !hasStarted }) : error
      }
    }
  }
  return { anywhere: createPool({}), publicOnly: createPool({ connect: { lookup: lookupPublicAddress } }) }
}

let pools: ReturnType<typeof openPools> | undefined

export const transport: Transport = {
  isSubjectToCors: false,
  fetch: async (address, init) => (await (pools ??= openPools())).anywhere(address, init),
  async send(url, request, mayBePrivate) {
    // A socket does not call `lookup` for an IP literal.
    const host = getUnbracketedHostname(url)
    if (!mayBePrivate && isIP(host) && isPrivateAddress(host)) return undefined
    try {
      return await (await (pools ??= openPools()))[mayBePrivate ? 'anywhere' : 'publicOnly'](url, request)
    } catch (error) {
      if ((error as Error).cause instanceof PrivateAddressError) return undefined
      throw error
    }
  },
}
