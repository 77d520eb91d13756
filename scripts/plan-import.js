import { readFileSync } from 'node:fs'
import { parse } from 'yaml'

/**
 * A Vite plugin that loads `name.yaml?plan` as a plan's text and parsed draft, so that an example opens without the
 * YAML parser.
 */
export const planImport = {
  name: 'plan-import',
  load(id) {
    if (!id.endsWith('.yaml?plan')) return undefined
    const file = id.slice(0, -'?plan'.length)
    this.addWatchFile(file)
    const draft = { version: 1, ...parse(readFileSync(file, 'utf8')) }
    return `import text from ${JSON.stringify(`${file}?raw`)}
      export default { text, textIs: 'current', draft: ${JSON.stringify(draft)} }`
  },
}
