import { createScanner } from 'jsonc-parser'

/**
 * Yields the keys of the first object in `json`, and those of its child objects as `outer.inner`. `json` may be
 * truncated or malformed.
 */
export function* scanFirstObjectKeys(json: string): Generator<string> {
  const scanner = createScanner(json, true)
  let [depth, previous, outer] = [0, '', '']
  while (scanner.getPosition() < json.length) {
    scanner.scan()
    const character = json[scanner.getTokenOffset()]
    if (character === '{') depth++
    else if (character === '}' && --depth === 0) return
    else if (character === ':' && depth === 1) yield (outer = previous)
    else if (character === ':' && depth === 2) yield `${outer}.${previous}`
    previous = scanner.getTokenValue()
  }
}
