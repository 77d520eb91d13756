import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { run } from '../../src/index.ts'
import { compileRegex } from '../../src/plan/expressions/regex.ts'
import { findSchemaMismatch } from '../../src/runtime/validate.ts'
import { createRng } from '../property/rng.ts'
import { createList, listProblems, simulatePlan } from '../support/plans.ts'

/** Backtracking over this takes longer than any test timeout. */
const ADVERSARIAL_TEXT = `${'a'.repeat(5000)}!`

async function evaluateCondition(condition, input) {
  const { nodes } = await simulatePlan({ input, nodes: [{ id: 'a', tool: 't', condition }] })
  return nodes.a.error ?? nodes.a.status === 'done'
}

test('regex.yaml terminates, and its node is skipped', async () => {
  const plan = readFileSync(new URL('../cases/regex.yaml', import.meta.url), 'utf8')
  const { nodes } = await run(plan, { tools: { x: () => 1 } }).result
  expect(nodes.a).toMatchObject({ status: 'skipped', reason: 'condition' })
})

test.each([
  ['match', '(a+)+', ADVERSARIAL_TEXT, false],
  ['search', '(a+)+b', ADVERSARIAL_TEXT, false],
  ['match', '(a?|b?){60}c', '', false],
  ['match', 'a|b', 'ab', false],
  ['match', 'a.c', 'a\rc', false],
  ['match', 'a.c', 'a\u2028c', true],
  ['match', '.', '🏯', true],
  ['match', '\\p{Lu}\\P{Lu}+', 'Émile', true],
  ['match', '^http', 'https://example.com', true],
  ['search', 'b$', 'ab\n', false],
  ['match', '\\d{1500}', '1'.repeat(1500), true],
  ['match', '(', '', expect.stringMatching(/is invalid: Unterminated group/)],
  ['match', '(a)\\1', 'aa', expect.stringMatching(/linear time: it has a backreference/)],
])('%s with the pattern %j', async (name, pattern, text, expected) => {
  expect(await evaluateCondition(`${name}($.input.text, $.input.pattern)`, { text, pattern })).toEqual(expected)
})

test('a filter matches in linear time', async () => {
  const rows = [ADVERSARIAL_TEXT, 'aaa']
  expect(await evaluateCondition("count($.input.rows[?match(@, '(a+)+')]) == 1", { rows })).toBe(true)
})

test.each([
  ['[', /is invalid/],
  ['((a{99}){99}){99}', /repetitions are too large/],
])('the literal pattern %s is reported during validation', (pattern, expected) => {
  const [problem] = listProblems([{ id: 'a', tool: 't', condition: `match($.input.text, '${pattern}')` }])
  expect(problem).toMatchObject({ code: 'bad_expression', message: expect.stringMatching(expected) })
})

describe('matches what JavaScript matches', () => {
  const ATOMS =
    String.raw`a b 🏯 . \d \W \s \n [ab] [^a] [] [^] [[:a] [\b\-] \u0061 \ud83c\udfef \p{L} \P{sc=Latin} \/ \0`.split(
      ' ',
    )
  const QUANTIFIERS = ['', '', '', '*', '+', '?', '*?', '{2}', '{0}', '{0,2}', '{1,}']

  function generatePattern(rng, lookarounds, maxDepth) {
    const generateNested = () => generatePattern(rng, lookarounds, maxDepth - 1)
    const generateTerm = () => {
      if (rng.chance(0.15)) return rng.pick(['^', '$', '\\b', '\\B'])
      if (maxDepth === 0 || rng.chance(0.6)) return rng.pick(ATOMS) + rng.pick(QUANTIFIERS)
      if (rng.chance(0.5)) return `${rng.pick(lookarounds)}${generateNested()})`
      return `${rng.pick(['(', '(?:'])}${generateNested()})${rng.pick(QUANTIFIERS)}`
    }
    return rng.times(1, 2, () => rng.times(1, 3, generateTerm).join('')).join('|')
  }

  test('for random patterns, with lookahead or lookbehind', () => {
    const rng = createRng(1)
    for (let index = 0; index < 1000; index++) {
      const pattern = `^(?:${generatePattern(rng, index % 2 ? ['(?=', '(?!'] : ['(?<=', '(?<!'], 2)})${rng.pick(['', '$'])}`
      const texts = createList(12, () => rng.times(0, 4, () => rng.pick([...'aab1 \n\r\u00a0🏯[\b'])).join(''))
      const [actual, expected] = [compileRegex(pattern, 'javaScript'), new RegExp(pattern, 'u')]
      expect(
        texts.filter((text) => actual.test(text) !== expected.test(text)),
        pattern,
      ).toEqual([])
    }
  })

  test.each(['^a{1,2048}$', '^a{1001,}$', '^a{2000}$', '^(?:a{40}){25,51}$'])(
    'for the long repetition %s',
    (pattern) => {
      const texts = [0, 1, 999, 1000, 1001, 1002, 1999, 2000, 2001, 2040, 2048, 2049, 2080].map((count) =>
        'a'.repeat(count),
      )
      const [actual, expected] = [compileRegex(pattern, 'javaScript'), new RegExp(pattern, 'u')]
      expect(texts.map((text) => actual.test(text))).toEqual(texts.map((text) => expected.test(text)))
    },
  )

  test.each([
    [z.email(), 'ann@example.com', '.ann@example.com'],
    [z.iso.duration(), 'P1DT2H', 'P1W2D'],
    [z.hostname(), 'example.com', '-example.com'],
    [z.iso.datetime(), '2024-02-29T10:00:00Z', '2023-02-29T10:00:00Z'],
  ])("for the patterns of zod's formats (%#)", (type, valid, invalid) => {
    const regex = compileRegex(z.toJSONSchema(type).pattern, 'javaScript')
    expect([regex.test(valid), regex.test(invalid)]).toEqual([true, false])
  })
})

describe.each(['plan', 'tool'])("a %s's JSON Schema", (origin) => {
  test.each([
    [{ pattern: '^(a+)+$' }, ADVERSARIAL_TEXT],
    [{ pattern: '^(?=(a+)+$)' }, ADVERSARIAL_TEXT],
    [{ patternProperties: { '^(a+)+$': true }, additionalProperties: false }, { [ADVERSARIAL_TEXT]: 1 }],
    [{ format: 'url' }, `http://${ADVERSARIAL_TEXT}`],
  ])('%j is checked in linear time', (schema, value) => {
    expect(findSchemaMismatch(schema, value, origin)).toMatch(/does not match|additional/i)
  })

  test('is rejected if its references are recursive or expand exponentially', () => {
    const levels = createList(40, (index) => [
      `d${index}`,
      { allOf: createList(2, () => ({ $ref: `#/$defs/d${index + 1}` })) },
    ])
    const exponentialSchema = { $ref: '#/$defs/d0', $defs: { ...Object.fromEntries(levels), d40: true } }
    for (const schema of [{ $ref: '#' }, exponentialSchema])
      expect(() => findSchemaMismatch(schema, 1, origin)).toThrow(
        expect.objectContaining({ permanent: true, message: expect.stringMatching(/Schema cannot be applied/) }),
      )
  })

  test('checks every item of a large value', () => {
    const rows = [...createList(250_000, (index) => index), 'text']
    expect(findSchemaMismatch({ items: { type: 'number' } }, rows, origin)).toMatch(/^\$\.250000: /)
  })
})

test("a backreference is supported in a tool's schema, and rejected in a plan's", () => {
  const schema = { pattern: '^(.)\\1$' }
  expect([findSchemaMismatch(schema, 'aa', 'tool'), findSchemaMismatch(schema, 'ab', 'tool')]).toEqual([
    undefined,
    expect.any(String),
  ])
  expect(() => findSchemaMismatch(schema, 'aa', 'plan')).toThrow(/backreference/)
})
