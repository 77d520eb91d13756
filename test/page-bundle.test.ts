import { globSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

/** An error message of re2js, which survives minification. */
const REGEX_ENGINE_TEXT = 'missing closing ]'

const containsRegexEngine = (file) => readFileSync(file, 'utf8').includes(REGEX_ENGINE_TEXT)

test("the regex engine is not in the page's first load", () => {
  const initialScripts = readFileSync('dist/site/index.html', 'utf8').match(/assets\/[^"]+\.js/g)
  expect(initialScripts.filter((file) => containsRegexEngine(`dist/site/${file}`))).toEqual([])
})

test('the run worker imports the regex engine statically', () => {
  expect(globSync('dist/site/assets/run.worker-*.js').map(containsRegexEngine)).toEqual([true])
})
