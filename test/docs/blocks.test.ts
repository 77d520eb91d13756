import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CODE_BLOCKS, ROOT } from './blocks.ts'
import { EXAMPLE_CONTEXTS } from './example-contexts.ts'
import { SKIPPED_EXAMPLES } from './skipped-examples.ts'

const TESTED_LANGUAGES = ['sh', 'console', 'js', 'ts', 'yaml', 'json', 'jsonl', 'mermaid']
const PLAIN_TEXT_LANGUAGES = ['', 'text']

test('every code block is plain text or is in a tested language', () => {
  const knownLanguages = [...TESTED_LANGUAGES, ...PLAIN_TEXT_LANGUAGES]
  expect(CODE_BLOCKS.filter(({ language }) => !knownLanguages.includes(language))).toEqual([])
})

test('every context and every skip entry matches an example', () => {
  const texts = [...EXAMPLE_CONTEXTS, ...SKIPPED_EXAMPLES].map(({ text }) => text)
  expect(texts.filter((text) => !CODE_BLOCKS.some(({ code }) => code.includes(text)))).toEqual([])
})

test('every suite that covers a skipped example exists', () => {
  expect(SKIPPED_EXAMPLES.filter(({ coveredBy }) => coveredBy && !existsSync(join(ROOT, coveredBy)))).toEqual([])
})
