import { styleText } from 'node:util'
import type { Problem } from '../../../plan/problem.ts'

type TextStyle = Parameters<typeof styleText>[0]

/** Replaces control characters in `text`, so that plans and tools cannot inject terminal escape sequences. */
export function sanitizeText(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD')
}

export function applyStyle(style: TextStyle, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text) : text
}

/** Writes to the original standard output, even after `reserveStdout`. */
export const writeStdout: (text: string, done?: () => void) => void = process.stdout.write.bind(process.stdout)

/** Redirects `process.stdout.write` to standard error, so that tool output cannot corrupt the JSON output. */
export function reserveStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr)
}

export function printLine(text: string): void {
  writeStdout(`${text}\n`)
}

export function printJson(value: unknown): void {
  printLine(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined))
}

export function printWarning(text: string): void {
  process.stderr.write(`${sanitizeText(text)}\n`)
}

export function formatProblemLine(file: string, { severity, code, message, node, line, column }: Problem): string {
  return `${file}${line === null ? '' : `:${line}:${column}`}: ${severity}${node === null ? '' : ` in node "${node}"`}: ${message} [${code}]`
}

/** Quotes `arg` for a POSIX shell if it contains special characters. */
export function quoteShellArg(arg: string): string {
  return /^[\p{L}\p{N}_./:@-]+$/u.test(arg) ? arg : `'${arg.replaceAll("'", String.raw`'\''`)}'`
}

export function toProblemJson({ severity, code, message, node, line, column }: Problem): object {
  return { severity, code, message, node, line, column }
}
