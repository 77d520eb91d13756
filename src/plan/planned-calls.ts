import { getChild, isList, type Json } from './values/json.ts'
import { listNodeTools, type NodeSpec } from './spec.ts'
import { fillTemplate, listTemplatePaths, type Template } from './expressions/template.ts'

export interface CallSources {
  specs: readonly NodeSpec[]
  input: Json
  /** Calls whose params the user entered manually. */
  manualCalls: { tool: string; params: Json }[]
}

/** The statically known parts of a call. */
export interface PlannedCall {
  tool: string
  /** Returns the param `name`: null if it is absent, and undefined if it is only known at run time. */
  getParam(name: string): Json | undefined
  /** The `url` param, possibly partial but sufficient to determine the host. */
  url: string
}

export function listPlannedCalls({ specs, input, manualCalls }: CallSources): PlannedCall[] {
  const declaredCalls = specs.flatMap((spec) => {
    const { work, params, fallback } = spec
    return [
      ...(work.kind === 'call'
        ? [createPlannedCall(work.tool, params, input)]
        : listNodeTools({ ...spec, fallback: null }).map(createAgentCall)),
      ...(fallback?.tool ? [createPlannedCall(fallback.tool, fallback.params, input)] : []),
    ]
  })
  const calls = [...declaredCalls, ...manualCalls.map(({ tool, params }) => createManualCall(tool, params))]
  // Any `think` node can have `agent.tools`, not only the steps of a sub-agent.
  const toolLists = calls.map((call) => (call.tool === 'think' ? getChild(call.getParam('agent'), 'tools') : undefined))
  return [...calls, ...toolLists.flatMap((list) => (isList(list) ? list.map(String).map(createAgentCall) : []))]
}

/** Whether `call` can add nodes, which could call any tool. */
export function addsNodes(call: PlannedCall): boolean {
  const expand = call.getParam('expand')
  return (expand !== null && expand !== false) || (call.tool === 'think' && call.getParam('agent') === undefined)
}

/** Returns the names of the secrets that `call` uses, or null if they are only known at run time. */
export function getSecretNames(call: PlannedCall): string[] | null {
  const auth = call.tool === 'http' ? call.getParam('auth') : null
  if (auth === undefined) return null
  return (isList(auth) ? auth : [auth])
    .map((entry) => getChild(entry, 'secret'))
    .filter((name) => typeof name === 'string')
}

/** An agent chooses its params at run time. */
function createAgentCall(tool: string): PlannedCall {
  return { tool, getParam: (name) => (name === 'expand' ? null : undefined), url: '' }
}

function createManualCall(tool: string, params: Json): PlannedCall {
  return { tool, getParam: (name) => getChild(params, name) ?? null, url: String(getChild(params, 'url')) }
}

function createPlannedCall(tool: string, params: Template, input: Json): PlannedCall {
  const getFieldTemplate = (name: string): Template =>
    (params.kind === 'object' && params.fields.find(([key]) => key === name)?.[1]) || { kind: 'literal', value: null }
  return {
    tool,
    getParam: (name) => fillFromInput(getFieldTemplate(name), input),
    url: String(fillFromInput(maskOutputs(getFieldTemplate('url')), input)),
  }
}

function fillFromInput(template: Template, input: Json): Json | undefined {
  if (listTemplatePaths(template).some(({ name }) => name !== 'input')) return undefined
  try {
    return fillTemplate(template, { getValue: () => input, getMeta: () => null })
  } catch {
    return undefined
  }
}

/**
 * Replaces a node's output in a URL. It is invalid in a host, so a URL whose host may depend on an output fails to
 * parse.
 */
const UNKNOWN_OUTPUT_PLACEHOLDER = '^/'

function maskOutputs(url: Template): Template {
  if (url.kind !== 'text') return url
  return {
    ...url,
    parts: url.parts.map((part) =>
      typeof part === 'string' || part.name === 'input' ? part : UNKNOWN_OUTPUT_PLACEHOLDER,
    ),
  }
}
