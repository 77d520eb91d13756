// Generators of expressions and of the values that they read. `rng` comes from `createRng`. Every expression parses.
// Evaluating one may give a value, a type error, a missing field or a step-limit error.

const KEYS = ['id', 'rows', 'text', 'reply', 'constructor', '__proto__']
const SCALARS = [
  null,
  true,
  false,
  0,
  -1,
  2.5,
  1e300,
  '',
  'abc',
  '(',
  '(a)\\1',
  `${'a'.repeat(60)}!`,
  '天气🏯',
  '\ud800',
]
const LITERALS = ['null', 'true', '0', '2', '0.5', "''", "'abc'"]
const PATTERNS = ["'a.*'", "'(a+)+'", "'([a-z]+ ?)+'", "'(a|aa)*b'", "'(a?|b?){40}c'", "'.{0,1500}'"]
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=']

/** Returns `{ id, reply: { id, reply: … } }`, with `depth` levels. */
export function createDeepValue(depth) {
  let value = { id: 0 }
  for (let id = 1; id < depth; id++) value = { id, reply: value }
  return value
}

/** Returns a small JSON value of any type. */
export function generateValue(rng, maxDepth = 3) {
  if (maxDepth === 0 || rng.chance(0.25)) return rng.pick(SCALARS)
  const children = rng.times(0, 5, () => generateValue(rng, maxDepth - 1))
  return rng.chance(0.4) ? children : Object.fromEntries(children.map((value) => [rng.pick(KEYS), value]))
}

/** Returns JSON at or near a limit: too long for an argument list, or at the maximum output depth. */
export function generateExtremeValue(rng) {
  return rng.pick([
    () => Array.from({ length: 130_000 }, (_, index) => index),
    () => createDeepValue(rng.pick([60, 199, 200])),
    () => ({ text: `${'ab '.repeat(50_000)}!` }),
  ])()
}

function generateSingularSegments(rng) {
  return rng.times(0, 2, () => (rng.chance(0.7) ? `.${rng.pick(KEYS)}` : `[${rng.int(-2, 2)}]`)).join('')
}

function generateSegments(rng, names, maxDepth) {
  const generateSegment = () => {
    if (maxDepth > 0 && rng.chance(0.3))
      return `${rng.pick(['', '..'])}[?${generateTest(rng, names, maxDepth - 1, true)}]`
    if (rng.chance(0.3)) return generateSingularSegments(rng)
    return rng.pick(['[*]', '.*', '..*', `..${rng.pick(KEYS)}`, '[1:]', '[::-1]', '[::0]', '[*,*,0]', '..*..*'])
  }
  return rng.times(0, 3, generateSegment).join('')
}

function generateTest(rng, names, maxDepth, isInFilter) {
  const generateRoot = () => (isInFilter && rng.chance(0.7) ? '@' : `$.${rng.pick(names)}`)
  const generateSingular = () => generateRoot() + generateSingularSegments(rng)
  const generateQuery = () => generateRoot() + generateSegments(rng, names, maxDepth)
  const generateOperand = () =>
    rng.pick([
      generateSingular,
      generateSingular,
      () => rng.pick(LITERALS),
      () => `length(${generateSingular()})`,
      () => `count(${generateQuery()})`,
    ])()
  const generateNested = () => generateTest(rng, names, maxDepth - 1, isInFilter)
  const generatePattern = () => (rng.chance(0.7) ? rng.pick(PATTERNS) : generateSingular())
  if (maxDepth > 0 && rng.chance(0.3))
    return `${rng.pick(['', '!'])}(${generateNested()} ${rng.pick(['&&', '||'])} ${generateNested()})`
  return rng.pick([
    generateQuery,
    () => `${generateOperand()} ${rng.pick(COMPARISONS)} ${generateOperand()}`,
    () => `${rng.pick(['match', 'search'])}(${generateSingular()}, ${generatePattern()})`,
  ])()
}

/** Returns a path that reads only `names`, such as node ids, `input` or `item`. */
export function generatePath(rng, names) {
  return `$.${rng.pick(names)}${generateSegments(rng, names, 2)}`
}

/** Returns an expression for `condition`, `accept`, `when` or `until`. */
export function generateCondition(rng, names) {
  return generateTest(rng, names, 2, false)
}

/** Returns a template for a value in `params`, `fallback`, `output` or `simulate.output`. */
export function generateTemplate(rng, names) {
  const generateReference = () => `{{ ${generatePath(rng, names)} }}`
  return rng.pick([
    generateReference,
    () => `${generateReference()} and ${generateReference()}`,
    () => ({ rows: rng.times(1, 3, generateReference) }),
  ])()
}
