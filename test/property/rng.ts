/** Returns a mulberry32 random number generator for `seed`. */
export function createRng(seed) {
  let state = Math.imul(seed, 0x9e3779b1)
  const nextFloat = () => {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state)
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
  const int = (min, max) => min + Math.floor(nextFloat() * (max - min + 1))
  return {
    int,
    chance: (probability) => nextFloat() < probability,
    pick: (list) => list[int(0, list.length - 1)],
    times: (min, max, createItem) => Array.from({ length: int(min, max) }, (_, index) => createItem(index)),
  }
}

/** Returns the seeds to test. PROPERTY_PLANS overrides `defaultCount`, and PROPERTY_SEED sets the first seed. */
export function listSeeds(defaultCount) {
  const first = Number(process.env.PROPERTY_SEED ?? 1)
  return Array.from({ length: Number(process.env.PROPERTY_PLANS ?? defaultCount) }, (_, index) => first + index)
}

export function annotateError(seed, plan, error) {
  error.message = `Replay with PROPERTY_SEED=${seed} PROPERTY_PLANS=1\n${JSON.stringify(plan)}\n${error.message}`
  return error
}
