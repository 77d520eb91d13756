import type { Json, JsonObject } from '../../../plan/values/json.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { runScript } from './thread-pool.ts'

/** Matches each occurrence of `upstream`. A group captures the name in `upstream.NAME` or `upstream['NAME']`. */
const UPSTREAM_MENTION = /\bupstream\b(?:\??\.([\p{ID_Continue}$]+)|(?:\?\.)?\[["'`]([\p{L}\p{N}_-]+)["'`]\])?/gu

export async function runCode(
  { source, ...params }: JsonObject & { source: string },
  { call }: BuiltinContext,
): Promise<Json> {
  const { upstream, signal } = call
  const names = Object.keys(upstream)
  const values = Object.fromEntries(selectReadNames(source, names).map((name) => [name, upstream[name]]))
  return JSON.parse(await runScript({ source, inputJson: JSON.stringify({ params, names, values }) }, signal))
}

/**
 * Returns the `names` that `source` can read. Copying all dependencies would make a `for_each` over one of them
 * quadratic.
 */
function selectReadNames(source: string, names: string[]): string[] {
  const mentioned = new Set(Array.from(source.matchAll(UPSTREAM_MENTION), (match) => match[1] ?? match[2]))
  const readsAnyName = mentioned.has(undefined) || mentioned.has('valueOf')
  return readsAnyName ? names : names.filter((name) => mentioned.has(name))
}
