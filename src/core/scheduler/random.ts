const RANDOM_STREAMS = { jitter: 1, latency: 2, spread: 3, failure: 4, outage: 5, outageSpread: 6 } as const
export type RandomStream = keyof typeof RANDOM_STREAMS

/**
 * Returns a pseudorandom number in [0, 1) that depends only on the arguments, so that editing one node does not change
 * the samples of other nodes.
 */
export function sampleUniform(seed: number, nodeId: string, attempt: number, stream: RandomStream): number {
  const hash = hashText(nodeId, mixBits(mixBits(seed | 0) ^ Math.floor(seed / 2 ** 32)))
  return (mixBits(mixBits(hash ^ attempt) + RANDOM_STREAMS[stream]) >>> 0) / 2 ** 32
}

/** Returns a non-cryptographic 32-bit hash of `text`. */
export function hashText(text: string, initialHash = 0): number {
  let hash = initialHash
  for (let index = 0; index < text.length; index++) hash = mixBits(hash ^ text.charCodeAt(index))
  return hash
}

/** The MurmurHash3 finalizer, with an offset so that zero is not a fixed point. */
function mixBits(value: number): number {
  let hash = (value + 0x9e3779b9) | 0
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return hash ^ (hash >>> 16)
}
