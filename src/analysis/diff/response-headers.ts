import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { listTestPaths } from '../../plan/expressions/condition.ts'
import { getChild, isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import { MULTI_SELECTOR, type ParsedPath, type ValueReader, type PathStep } from '../../plan/expressions/path.ts'
import { listNodeTools } from '../../plan/spec.ts'
import { listTemplatePaths } from '../../plan/expressions/template.ts'

/** Matches the `headers` of a response that a reference has interpolated into text as JSON. */
export const EMBEDDED_HEADERS_PATTERN: RegExp = /(?<="headers":)(\{(?:"(?:[^"\\]|\\.){0,20000}"[:,]?){0,2000}\})/

/** The headers of a run's `http` responses, and which of them its plan reads. */
export class ResponseHeaders {
  /**
   * The header names that are read, keyed by the headers' JSON text so that a copy in another node's params or output
   * also matches. `MULTI_SELECTOR` means all headers.
   */
  private readonly readNames = new Map<string, Set<PathStep>>()

  constructor(run: RunState) {
    for (const { spec, output } of run.nodes) {
      const headers = getChild(output, 'headers')
      if (isObject(headers) && listNodeTools(spec).includes('http'))
        this.readNames.set(JSON.stringify(headers), new Set())
    }
    if (this.readNames.size === 0) return
    for (const node of run.nodes) this.addNodeReads(node)
    if (run.compiled.output) this.addReads(listTemplatePaths(run.compiled.output), run.root)
  }

  get isEmpty(): boolean {
    return this.readNames.size === 0
  }

  /** Returns the names of the headers that the plan reads, or undefined if `json` is not the headers of a response. */
  getReadNames(json: string): ReadonlySet<PathStep> | undefined {
    return this.readNames.get(json)
  }

  private addNodeReads({ spec, scope, scopes }: RunNode): void {
    const { work, params, accept, references } = spec
    // `needs` excludes loop variables, the node's own id and a group's children.
    this.addReads(
      references.flatMap(({ path }) => path ?? []),
      scope,
    )
    this.addReads([...listTemplatePaths(params), ...(accept ? listTestPaths(accept.test) : [])], scope)
    for (const childScope of scopes ?? []) {
      if (work.kind === 'group' && work.output) this.addReads(listTemplatePaths(work.output), childScope)
      if (work.kind === 'repeat' && work.until) this.addReads(listTestPaths(work.until.test), childScope)
    }
  }

  private addReads(paths: readonly ParsedPath[], reader: ValueReader): void {
    for (const { name, meta, steps } of paths) {
      const index = steps.lastIndexOf('headers')
      if (meta || index < 0) continue
      for (const headers of steps.slice(0, index + 1).reduce(selectChildren, [reader.getValue(name)]))
        if (isObject(headers)) this.readNames.get(JSON.stringify(headers))?.add(steps[index + 1] ?? MULTI_SELECTOR)
    }
  }
}

function selectChildren(values: Json[], step: PathStep): Json[] {
  return values.flatMap((value): Json[] =>
    step === MULTI_SELECTOR
      ? Object.values(typeof value === 'object' ? (value ?? {}) : {})
      : [getChild(value, step) ?? null],
  )
}

/**
 * Returns whether `jsonA` and `jsonB` are response headers of their runs and are equal in every header that either plan
 * reads.
 */
export function haveSameReadHeaders(a: ResponseHeaders, jsonA: string, b: ResponseHeaders, jsonB: string): boolean {
  const [namesA, namesB] = [a.getReadNames(jsonA), b.getReadNames(jsonB)]
  if (!namesA || !namesB) return false
  const [headersA, headersB] = [jsonA, jsonB].map((json): JsonObject => JSON.parse(json))
  return [...namesA, ...namesB].every(
    (name) => name !== MULTI_SELECTOR && getChild(headersA, name) === getChild(headersB, name),
  )
}
