import { QUOTED_STRING_PATTERN } from '../../plan/expressions/path.ts'
import { toStringOccurrence, type NameOccurrence, type UpstreamRead } from '../../plan/expressions/upstream-reads.ts'

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u
const SEGMENT = String.raw`\.[\p{L}\p{M}\p{N}_-]+|\[\s*(?:${QUOTED_STRING_PATTERN})\s*\]|\.\*|\[[^[\]'"$]*\]`
const SEGMENTS = new RegExp(SEGMENT, 'gu')
const STRING = new RegExp(QUOTED_STRING_PATTERN)
const STRING_OR_PATH = new RegExp(String.raw`${QUOTED_STRING_PATTERN}|\$(?:${SEGMENT})+`, 'gu')

/** Returns the paths in the JSONPath `expression`, in the format that `findUpstreamReads` returns for a script. */
export function findPathReads(expression: string): UpstreamRead[] {
  const tokens = [...expression.matchAll(STRING_OR_PATH)].map(({ 0: text, index: from }) => ({
    text,
    from,
    to: from + text.length,
  }))
  return tokens.flatMap((path, index) => {
    if (!path.text.startsWith('$')) return []
    const members = [...path.text.matchAll(SEGMENTS)].flatMap(({ 0: segment, index: offset }): NameOccurrence[] => {
      const from = path.from + offset
      if (segment.startsWith('.') && segment !== '.*')
        return [{ name: segment.slice(1), form: 'dot', from, to: from + segment.length }]
      const key = STRING.exec(segment)
      return key
        ? [toStringOccurrence({ text: key[0], from: from + key.index, to: from + key.index + key[0].length })]
        : []
    })
    const comparedWith = [tokens[index - 1], tokens[index + 1]].flatMap((other) => {
      if (!other || other.text.startsWith('$')) return []
      const operator = expression.slice(Math.min(other.to, path.to), Math.max(other.from, path.from))
      return /^\s*[=!]=\s*$/.test(operator) ? [toStringOccurrence(other)] : []
    })
    return [{ members, comparedWith }]
  })
}

function quoteString(text: string, quote = "'"): string {
  return quote + text.replace(new RegExp(`[\\\\${quote}]`, 'g'), '\\$&') + quote
}

/** The new `name` for `mention`. If `group` is set, the name is accessed as a member of that group. */
export interface MentionReplacement {
  mention: NameOccurrence
  name: string
  group?: string | undefined
}

type Splice = [from: number, to: number, text: string]

function toSplices(text: string, { mention, name, group }: MentionReplacement, isScript: boolean): Splice[] {
  const { form, from, to, propertyEnd } = mention
  const isValidUnquoted = (key: string): boolean => !isScript || IDENTIFIER.test(key)
  const toKey = (key: string): string => (isValidUnquoted(key) ? key : quoteString(key))
  const names = group === undefined ? [name] : [group, name]
  if (form === 'string') {
    // Outside brackets, as in `'a' in upstream`, only the first name can be written.
    const isIndex = /\[\s*$/.test(text.slice(Math.max(0, from - 20), from))
    return [
      [
        from,
        to,
        names
          .slice(0, isIndex ? 2 : 1)
          .map((key) => quoteString(key, text[from]))
          .join(']['),
      ],
    ]
  }
  if (form === 'dot') {
    const accessors = names.map((key) => (isValidUnquoted(key) ? `.${key}` : `[${quoteString(key)}]`)).join('')
    return [[from, to, text[from] === '?' ? accessors.replace(/^\.?/, '?.') : accessors]]
  }
  // A shorthand property keeps its variable name, so the remaining script needs no change.
  const key = form === 'key' ? toKey(name) : name === mention.name ? name : `${toKey(name)}: ${mention.name}`
  if (group === undefined) return [[from, to, key]]
  return [
    [from, to, `${toKey(group)}: { ${key}`],
    [propertyEnd!, propertyEnd!, ' }'],
  ]
}

/** Applies `replacements` to `text`, which is a script if `isScript` is true and a JSONPath expression otherwise. */
export function replaceMentions(text: string, replacements: readonly MentionReplacement[], isScript: boolean): string {
  // Deduplicates mentions, because the keys of one destructuring pattern share their preceding members.
  const distinct = new Map(replacements.map((replacement) => [replacement.mention, replacement]))
  return [...distinct.values()]
    .flatMap((replacement) => toSplices(text, replacement, isScript))
    .toSorted((a, b) => b[0] - a[0])
    .reduce((result, [from, to, inserted]) => result.slice(0, from) + inserted + result.slice(to), text)
}
