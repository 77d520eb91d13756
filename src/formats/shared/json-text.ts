import { createScanner, parseTree, printParseErrorCode, visit, type Node } from 'jsonc-parser'
import { setOwn, type JsonKey } from '../../plan/values/json.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import { findField, createInexactNumberError, isInexactInteger, TextError, type ParsedText } from './parsed-text.ts'
import { createSyntaxMessage } from './syntax-messages.ts'

const PARSE_OPTIONS = { allowTrailingComma: true }

/**
 * Parses JSON, allowing comments and trailing commas. Unlike `JSON.parse`, it throws on an inexact number or a
 * duplicate key.
 */
export function parseJsonText(text: string): ParsedText {
  const rootValues: unknown[] = []
  const containerStack: (unknown[] | Record<string, unknown>)[] = [rootValues]
  let key = ''
  const addValue = (value: unknown): void => {
    const parent = containerStack.at(-1)!
    if (Array.isArray(parent)) parent.push(value)
    else setOwn(parent, key, value)
  }
  const beginContainer = (container: unknown[] | Record<string, unknown>, offset: number): void => {
    addValue(container)
    if (containerStack.push(container) > LIMITS.valueDepth + 1)
      throw new TextError(createSyntaxMessage('syntax.tooDeep', { limit: LIMITS.valueDepth }), offset, 'too_large')
  }
  visit(
    text,
    {
      onObjectBegin: (offset) => beginContainer({}, offset),
      onArrayBegin: (offset) => beginContainer([], offset),
      onObjectEnd: () => void containerStack.pop(),
      onArrayEnd: () => void containerStack.pop(),
      onObjectProperty(name, offset) {
        if (Object.hasOwn(containerStack.at(-1)!, name))
          throw new TextError(
            createSyntaxMessage('syntax.duplicateKey', { key: JSON.stringify(name).slice(1, -1) }),
            offset,
          )
        key = name
      },
      onLiteralValue(value, offset, length) {
        const numberText = typeof value === 'number' ? text.slice(offset, offset + length) : ''
        if (numberText && (isInexactInteger(numberText) || !Number.isFinite(value)))
          throw createInexactNumberError(numberText, offset)
        addValue(value)
      },
      onError(code, offset, length) {
        const cause = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()
        const message =
          offset >= text.length
            ? createSyntaxMessage('syntax.truncatedJson', { cause })
            : createSyntaxMessage('syntax.invalidJson', {
                cause,
                text: text.slice(offset, offset + Math.min(length, 30)),
              })
        throw new TextError(message, offset)
      },
    },
    PARSE_OPTIONS,
  )
  let tree: Node | undefined
  return { value: rootValues[0], getOffset: (path) => findOffset((tree ??= parseTree(text, [], PARSE_OPTIONS)!), path) }
}

function findOffset(root: Node, path: readonly JsonKey[]): number {
  let node: Node | undefined = root
  let { offset } = root
  for (const key of path) {
    const childNode: Node | undefined =
      node?.type === 'array'
        ? node.children?.[key as number]
        : findField(key, node?.children ?? [], (field) => field.children?.[0]?.value)
    offset = childNode?.offset ?? offset
    node = childNode?.type === 'property' ? childNode.children?.[1] : childNode
  }
  return offset
}

/**
 * Parses third-party JSON, where unsafe integers cannot be rejected: each is converted to a string with all of its
 * digits.
 */
export function parseJsonLossless(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text)
  const scanner = createScanner(text, true)
  let quoted = ''
  let copiedLength = 0
  while (scanner.getPosition() < text.length) {
    scanner.scan()
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition())
    if (!isInexactInteger(token)) continue
    quoted += `${text.slice(copiedLength, scanner.getTokenOffset())}"${token}"`
    copiedLength = scanner.getPosition()
  }
  return JSON.parse(quoted + text.slice(copiedLength))
}
