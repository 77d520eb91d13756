import { stringify } from 'yaml'
import { isList, isObject, type Json } from '../../plan/values/json.ts'
import { isInexactInteger } from '../shared/parsed-text.ts'
import type { SyntaxTree, SyntaxNode } from './syntax-tree.ts'

/** A collection up to this many characters is written on one line, unless its sibling is multiline. */
const MAX_INLINE_LENGTH = 70

function listEntries(value: Json): [key: string | undefined, value: Json][] {
  return isList(value) ? value.map((item) => [undefined, item]) : isObject(value) ? Object.entries(value) : []
}

function fitsOnOneLine(value: Json, line: string): boolean {
  return (
    line.length <= MAX_INLINE_LENGTH &&
    !line.includes('\\n') &&
    listEntries(value).every(([, item]) => !listEntries(item).length)
  )
}

/** Formats new values in the style of `text`. A `styleReference` parameter is a sibling node whose style is copied. */
export class YamlEmitter {
  readonly eol: string
  readonly indentUnit: string
  readonly json: boolean
  private readonly listIndentUnit: string
  private readonly singleQuotes: boolean
  private readonly padding: string

  constructor(
    readonly text: string,
    { json }: SyntaxTree,
  ) {
    this.json = json
    this.eol = /\r?\n/.exec(text)?.[0] ?? '\n'
    this.indentUnit = (json ? /^([ \t]+)["{]/m : /^\w+:.*\r?\n(?:\s*#.*\r?\n)*( +)[^\s#]/m).exec(text)?.[1] ?? '  '
    this.listIndentUnit = /^- /m.test(text) ? '' : this.indentUnit
    this.singleQuotes = /: (['"])/.exec(text)?.[1] === "'"
    this.padding = /(?<!\{)\{(?![{}\r\n])( ?)/.exec(text)?.[1] ?? ' '
  }

  getLineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1
  }

  /** Indents every line of `lines` except the first by `extraIndent`. */
  indentLines(lines: string, extraIndent: string): string {
    return lines.replace(/\n(?=[^\r\n])/g, `\n${extraIndent}`)
  }

  isMultiline({ from, to }: Pick<SyntaxNode, 'from' | 'to'>): boolean {
    return this.text.slice(from, to).includes('\n')
  }

  /**
   * Formats `value` on one line, safe for use in a flow collection. `quote` is the first character of the scalar being
   * replaced.
   */
  formatScalar(value: Json, quote = ''): string {
    const asJson = JSON.stringify(value)
    if (typeof value === 'number' && isInexactInteger(asJson)) return value.toExponential()
    if (this.json || typeof value !== 'string' || quote === '"' || /[\p{Cc}\u2028\u2029]/u.test(value)) return asJson
    const isPlainSafe = /^[\p{L}$_/][^,[\]{}]*$/u.test(value) || /^\d[\w. -]*$/.test(value)
    if (quote !== "'" && isPlainSafe && stringify(value, { lineWidth: 0 }) === `${value}\n`) return value
    return quote === "'" || (this.singleQuotes && !value.includes("'")) ? `'${value.replaceAll("'", "''")}'` : asJson
  }

  /** Formats `value` in flow style. The result can be multiline only if `indent` is passed. */
  formatFlow(value: Json, indent?: string, styleReference?: SyntaxNode): string {
    if (typeof value !== 'object' || value === null) return this.formatScalar(value)
    const [open, close, padding] = isList(value) ? ['[', ']', ''] : ['{', '}', this.padding]
    const entries = listEntries(value)
    if (!entries.length) return open + close
    const formatEntries = (innerIndent?: string): string[] =>
      entries.map(([key, item]) => this.formatFlowEntry(key, item, innerIndent))
    const line = open + padding + formatEntries().join(', ') + padding + close
    if (
      indent === undefined ||
      !(styleReference?.entries.length ? this.isMultiline(styleReference) : !fitsOnOneLine(value, line))
    )
      return line
    const innerIndent = indent + this.indentUnit
    return (
      open +
      this.eol +
      innerIndent +
      formatEntries(innerIndent).join(`,${this.eol}${innerIndent}`) +
      this.eol +
      indent +
      close
    )
  }

  formatFlowEntry(key: string | undefined, value: Json, indent?: string, styleReference?: SyntaxNode): string {
    return (key === undefined ? '' : `${this.formatScalar(key)}: `) + this.formatFlow(value, indent, styleReference)
  }

  /** Formats a block mapping field, or a sequence item if `key` is undefined, without leading indentation. */
  formatBlockEntry(key: string | undefined, value: Json, indent: string, styleReference?: SyntaxNode): string {
    const head = key === undefined ? '-' : `${this.formatScalar(key)}:`
    const entries = listEntries(value)
    if (typeof value === 'string' && /^\S[^]*\n[^]*\S\n?$/.test(value) && !/[^\P{Cc}\n]/u.test(value)) {
      const lines = value.trimEnd().split('\n')
      const body = lines.map((line) => this.eol + (line && indent + this.indentUnit + line)).join('')
      return `${head} |${value.endsWith('\n') ? '' : '-'}${body}`
    }
    const line = this.formatFlow(value)
    const isInline = key !== undefined && fitsOnOneLine(value, line)
    const followsReference = styleReference?.entries.length && styleReference.kind === (isList(value) ? 'list' : 'map')
    if (!entries.length || (followsReference ? !styleReference.block : isInline)) return `${head} ${line}`
    const innerIndent = indent + (key === undefined ? '  ' : isList(value) ? this.listIndentUnit : this.indentUnit)
    const lines = entries.map(([name, item]) =>
      this.formatBlockEntry(
        name,
        item,
        innerIndent,
        styleReference?.entries.find((entry) => entry.key === name)?.valueNode,
      ),
    )
    return head + (key === undefined ? ' ' : this.eol + innerIndent) + lines.join(this.eol + innerIndent)
  }
}
