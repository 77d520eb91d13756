import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseSync, Visitor } from 'vite'
import { describe, expect, test } from 'vitest'
import { CHINESE_CATALOG, translateToChinese } from '../src/app/ui/i18n/chinese.ts'
import { createTranslator } from '../src/app/ui/i18n/translator.ts'
import { formatEnglish } from '../src/plan/messages/message.ts'

const SOURCE_DIRECTORY = fileURLToPath(new URL('../src', import.meta.url))
const PLURAL_SUFFIX = /_(one|other)$/

/** Returns the `[key, template]` entries of every catalog in the source, and all string literals outside them. */
function scanSource() {
  const entries = { en: [], zh: [] }
  const literals = new Set()
  for (const file of readdirSync(SOURCE_DIRECTORY, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
    const language = /i18n\/(en|zh)\//.exec(file.replaceAll(sep, '/'))?.[1]
    const catalogKeys = new Set()
    const addCatalog = ({ properties }, catalogLanguage) => {
      for (const { key, value } of properties) {
        entries[catalogLanguage].push([key.value, value.value])
        catalogKeys.add(key)
      }
    }
    new Visitor({
      ObjectExpression: (object) => language && addCatalog(object, language),
      CallExpression: (call) => call.callee.name === 'createMessageFactory' && addCatalog(call.arguments[0], 'en'),
      Literal: (literal) => catalogKeys.has(literal) || literals.add(literal.value),
    }).visit(parseSync(file, readFileSync(join(SOURCE_DIRECTORY, file), 'utf8')).program)
  }
  return { entries, literals }
}

function getBaseKey(key) {
  return key.replace(PLURAL_SUFFIX, '')
}

function listPlaceholders(template) {
  return [...new Set(template.match(/\{\{.*?\}\}/g))].toSorted()
}

function createValues(template, getValue) {
  return Object.fromEntries(
    [...template.matchAll(/\{\{(\w+)(, number)?/g)].map(([, name, format]) => [name, format ? 1000 : getValue(name)]),
  )
}

const { entries, literals } = scanSource()
const english = Object.fromEntries(entries.en)
const keys = new Set(Object.keys(english).map(getBaseKey))

describe('the catalogs', () => {
  test.each(['en', 'zh'])('define each %s key once', (language) => {
    const seenKeys = new Set()
    expect(entries[language].filter(([key]) => seenKeys.has(key) || !seenKeys.add(key))).toEqual([])
  })

  test('have Chinese for every English key', () => {
    expect([...keys].filter((key) => !CHINESE_CATALOG[key]?.trim())).toEqual([])
  })

  test('have no unused key', () => {
    expect([...keys].filter((key) => !literals.has(key))).toEqual([])
    expect(Object.keys(CHINESE_CATALOG).filter((key) => !keys.has(key))).toEqual([])
  })

  test('have both forms of each English plural', () => {
    const pluralKeys = [...keys].filter((key) => !(key in english))
    expect(pluralKeys.filter((key) => !english[`${key}_one`] || !english[`${key}_other`])).toEqual([])
  })

  test('have the same placeholders in both languages', () => {
    for (const [key, template] of entries.en)
      expect(listPlaceholders(CHINESE_CATALOG[getBaseKey(key)] ?? ''), key).toEqual(listPlaceholders(template))
  })

  test.each([0, 1, 2, 1000])('give the same English through i18next as in the library, for a count of %i', (count) => {
    const translateToEnglish = createTranslator('en', english)
    for (const [key, template] of entries.en) {
      const values = { ...createValues(template, (name) => `<${name}>`), count }
      expect(formatEnglish(english, getBaseKey(key), values)).toBe(translateToEnglish(getBaseKey(key), values))
    }
  })
})

test.each([
  '{{ $.a.b }}',
  '{{id}} {{name}} {{count}} {{- error}}',
  '$t(common.close)',
  '<b>&"\'</b>',
  '$& $1 $$ \\u0041',
])('the value %s is inserted literally', (text) => {
  for (const [key, template] of entries.en) {
    const formatters = [
      (values) => formatEnglish(english, getBaseKey(key), values),
      (values) => translateToChinese(getBaseKey(key), values),
    ]
    for (const format of formatters) {
      const formatWith = (value) => format({ ...createValues(template, () => value), count: 2 })
      expect(formatWith(text)).toBe(formatWith('\0').split('\0').join(text))
    }
  }
})
