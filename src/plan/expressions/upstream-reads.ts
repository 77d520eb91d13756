import { tokenizeScript, type ScriptToken } from './script-tokens.ts'

/** An occurrence of a name in source text, with its character range. */
export interface NameOccurrence {
  name: string
  /**
   * `dot`: `.a` or `?.a`, with the operator. `string`: `'a'`, with the quotes.
   * `key` and `shorthand`: the `a` of the patterns `{ a: b }` and `{ a }`.
   */
  form: 'dot' | 'string' | 'key' | 'shorthand'
  from: number
  to: number
  /** In a destructuring pattern, the end offset of the property. */
  propertyEnd?: number
}

/** A read such as `upstream.group.child`: its member names, and the string literals that it is compared with. */
export interface UpstreamRead {
  members: NameOccurrence[]
  comparedWith: NameOccurrence[]
}

const DECLARATIONS = ['const', 'let', 'var']
const EQUALITY = /^[=!]==?$/

export function toStringOccurrence({ text, from, to }: Pick<ScriptToken, 'text' | 'from' | 'to'>): NameOccurrence {
  return { name: text.slice(1, -1).replace(/\\(.)/g, '$1'), form: 'string', from, to }
}

/** Maps the token index of each bracket to that of its matching bracket. */
function pairBrackets(tokens: readonly ScriptToken[]): Map<number, number> {
  const matchingIndexes = new Map<number, number>()
  const openIndexes: number[] = []
  tokens.forEach(({ text }, index) => {
    if (/^[([{]$/.test(text)) openIndexes.push(index)
    const open = /^[)\]}]$/.test(text) ? openIndexes.pop() : undefined
    if (open !== undefined) matchingIndexes.set(open, index).set(index, open)
  })
  return matchingIndexes
}

/** Returns the reads of `upstream`, or of an alias of it, whose member names are literals in `source`. */
export function findUpstreamReads(source: string): UpstreamRead[] {
  if (!source.includes('upstream')) return []
  const tokens = tokenizeScript(source)
  const matchingIndexes = pairBrackets(tokens)
  const getText = (index: number): string => tokens[index]?.text ?? ''
  const readString = (index: number): NameOccurrence[] =>
    tokens[index]?.kind === 'string' ? [toStringOccurrence(tokens[index])] : []

  /** Returns the indexes of the tokens directly inside the bracket at `open`. */
  function listChildIndexes(open: number): number[] {
    const indexes: number[] = []
    for (
      let index = open + 1;
      index < (matchingIndexes.get(open) ?? 0);
      index = (matchingIndexes.get(index) ?? index) + 1
    )
      indexes.push(index)
    return indexes
  }

  /**
   * Returns the member accesses from token `start`, and the token index after them. An index such as `[0]` is skipped.
   */
  function readMembers(start: number): [NameOccurrence[], end: number] {
    const members: NameOccurrence[] = []
    for (let index = start; ;) {
      const bracket = getText(index) === '?.' ? index + 1 : index
      if (getText(bracket) === '[' && matchingIndexes.has(bracket)) {
        const literal = matchingIndexes.get(bracket) === bracket + 2 ? readString(bracket + 1) : []
        if (members.push(...literal) === 0) return [members, bracket + 1]
        index = matchingIndexes.get(bracket)! + 1
      } else if (/^\??\.$/.test(getText(index)) && tokens[index + 1]?.kind === 'identifier') {
        members.push({ name: getText(index + 1), form: 'dot', from: tokens[index]!.from, to: tokens[index + 1]!.to })
        index += 2
      } else return [members, index]
    }
  }

  function readPatternKeys(close: number): NameOccurrence[] {
    const open = matchingIndexes.get(close) ?? close
    const separators = [open, ...listChildIndexes(open).filter((index) => getText(index) === ','), close]
    return separators.slice(0, -1).flatMap((separator, position): NameOccurrence[] => {
      const { kind, text, from, to } = tokens[separator + 1]!
      if (kind === 'other') return []
      const name = kind === 'string' ? toStringOccurrence({ text, from, to }).name : text
      const propertyEnd = tokens[separators[position + 1]! - 1]!.to
      return [{ name, form: getText(separator + 2) === ':' ? 'key' : 'shorthand', from, to, propertyEnd }]
    })
  }

  function readComparedStrings(start: number, end: number): NameOccurrence[] {
    if (EQUALITY.test(getText(end))) return readString(end + 1)
    if (EQUALITY.test(getText(start - 1))) return readString(start - 2)
    if (getText(start - 2) !== 'switch' || getText(end) !== ')') return []
    return listChildIndexes(end + 1).flatMap((index) => (getText(index) === 'case' ? readString(index + 1) : []))
  }

  const roots = new Set(['upstream'])
  return tokens.flatMap(({ kind, text }, index): UpstreamRead[] => {
    if (kind !== 'identifier' || !roots.has(text) || /^\??\.$/.test(getText(index - 1))) return []
    // A local declaration shadows the name from this token on.
    if (DECLARATIONS.includes(getText(index - 1))) return (roots.delete(text), [])
    const [members, end] = readMembers(index + 1)
    if (getText(end - 1) === '[') return []
    const isAssigned = getText(index - 1) === '=' && getText(end) !== '('
    const keys = isAssigned && getText(index - 2) === '}' ? readPatternKeys(index - 2) : []
    if (keys.length) return keys.map((key) => ({ members: [...members, key], comparedWith: [] }))
    if (members.length) return [{ members, comparedWith: readComparedStrings(index, end) }]
    if (isAssigned && DECLARATIONS.includes(getText(index - 3))) roots.add(getText(index - 2))
    return getText(index - 1) === 'in' ? readString(index - 2).map((key) => ({ members: [key], comparedWith: [] })) : []
  })
}
