import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '../..')

export const DOC_PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]

/**
 * Returns the fenced code blocks of `page`. A block whose first line is a comment with a file name defines that file
 * for the page's other examples.
 */
function parseCodeBlocks(page) {
  const text = readFileSync(join(ROOT, page), 'utf8')
  return [...text.matchAll(/^( *)```(\w*).*\n([^]*?)^ *```$/gm)].map(({ 1: indent, 2: language, 3: body, index }) => {
    const code = body.replace(new RegExp(`^${indent}`, 'gm'), '')
    const file = /^(?:#|\/\/) ([\w.-]+\.\w+)\n/.exec(code)?.[1]
    return { page, at: `${page}:${text.slice(0, index).split('\n').length}`, language, code, file }
  })
}

export const CODE_BLOCKS = DOC_PAGES.flatMap(parseCodeBlocks)

export const filterBlocksByLanguage = (...languages) =>
  CODE_BLOCKS.filter(({ language }) => languages.includes(language))

export const getExampleFiles = (page) =>
  Object.fromEntries(
    CODE_BLOCKS.filter((block) => block.page === page && block.file).map(({ file, code }) => [file, code]),
  )
