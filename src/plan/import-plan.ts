import { CONVERTED_FIELDS } from './converted-fields.ts'
import { isList, isObject, getOwn, setOwn, type Json, type JsonObject, type JsonKey } from './values/json.ts'
import { NODE_TYPE_DESCRIPTORS, TYPE_SPECIFIC_FIELDS } from './node-types/registry.ts'
import { nodeSchema, planSchema } from './schema.ts'
import { FieldNormalizer, toSnakeCase, type MutableJsonObject } from './field-normalizer.ts'
import { REFERENCE_PATTERN } from './expressions/template.ts'
import type { Message } from './messages/message.ts'
import { createImportMessage } from './messages/import-messages.ts'

export interface ImportedPlan {
  /** The plan with canonical field names. Fields that could not be converted remain, for the schema to report. */
  draft: Json
  /** A description of each change. */
  changes: Message[]
  /** Maps `path` in `draft` to the corresponding path in the source. */
  getSourcePath(path: readonly JsonKey[]): JsonKey[]
}

function createAliasMap(canonical: readonly string[], aliases: Record<string, string> = {}): Record<string, string> {
  return { ...Object.fromEntries(canonical.map((field) => [field, field])), ...aliases }
}

const NODE_LIST_ALIASES = { tasks: 'nodes', steps: 'nodes', plan: 'nodes' }
const PLAN_ALIASES = createAliasMap([...Object.keys(planSchema.shape), 'edges'], {
  ...NODE_LIST_ALIASES,
  description: 'goal',
})
const NODE_ALIASES = createAliasMap([...Object.keys(nodeSchema.shape), ...Object.keys(CONVERTED_FIELDS), 'before'], {
  node_id: 'id',
  reason: 'name',
  description: 'name',
  ...Object.fromEntries(
    TYPE_SPECIFIC_FIELDS.flatMap(([field, { aliases = [] }]) => aliases.map((alias) => [alias, field])),
  ),
  args: 'params',
  input: 'params',
  dependencies: 'depends_on',
  deps: 'depends_on',
  hard_deps: 'depends_on',
  soft_deps: 'soft_depends_on',
  retry_policy: 'retry',
})
const RETRY_ALIASES = createAliasMap([
  'max_attempts',
  'base_delay',
  'max_delay',
  'jitter',
  'max_retries',
  'retry_delay_seconds',
])
const FALLBACK_ALIASES = createAliasMap(['value', 'tool', 'params', 'simulate', 'mode', 'default'], {
  tool_name: 'tool',
  args: 'params',
})
const SETTINGS_ALIASES = createAliasMap(['concurrency', 'limits', 'schedule', 'defaults', 'max_replans'])
const SIMULATE_ALIASES = createAliasMap([
  'latency',
  'output',
  'fail_rate',
  'attempts',
  'rounds',
  'approve',
  'add_nodes',
  'replan',
  'error',
  'permanent',
])
const NESTED_FIELD_ALIASES = createAliasMap([
  ...TYPE_SPECIFIC_FIELDS.flatMap(([, { itemFields = [] }]) => itemFields),
  'until',
  'max',
  'on_max',
  'concurrency',
  'rate',
  'description',
  'instructions',
  'tools',
  'max_steps',
])
const EDGE_ALIASES = createAliasMap(['from', 'to'], { source: 'from', target: 'to' })

const OBJECT_LIST_FIELDS = TYPE_SPECIFIC_FIELDS.filter(([, { itemFields }]) => itemFields).map(([field]) => field)
const INFERENCE_RULES = NODE_TYPE_DESCRIPTORS.flatMap(({ name, inference }) =>
  inference ? [{ ...inference, type: name }] : [],
).toSorted((a, b) => b.priority - a.priority)

/** Normalizes a plan that uses the field aliases of models and other engines. */
export function importPlan(source: Json): ImportedPlan {
  const normalizer = new FieldNormalizer()
  const draft = readPlan(source, normalizer)
  return { draft, changes: normalizer.listChanges(), getSourcePath: (path) => normalizer.getSourcePath(draft, path) }
}

function readPlan(source: Json, normalizer: FieldNormalizer): Json {
  if (isList(source)) {
    normalizer.recordChange(createImportMessage('import.bareList'))
    return normalizer.recordOrigin({ nodes: readNodes(source, normalizer) }, 'nodes', [])
  }
  if (!isObject(source)) return source
  const plan = normalizer.renameFields(source, PLAN_ALIASES)
  // `$schema` is only for editors.
  delete plan.$schema
  if (
    isObject(plan.nodes) &&
    Object.keys(plan).length === 1 &&
    Object.entries(plan.nodes).some(
      ([key, value]) => isList(value) && getOwn(PLAN_ALIASES, toSnakeCase(key)) === 'nodes',
    )
  ) {
    normalizer.recordChange(createImportMessage('import.unwrapped'))
    return normalizer.recordWrapper(readPlan(plan.nodes, normalizer) as MutableJsonObject, Object.keys(source)[0]!)
  }
  if (plan.nodes !== undefined) plan.nodes = readNodes(plan.nodes, normalizer)
  if (isObject(plan.settings)) plan.settings = readSettings(plan.settings, normalizer)
  if (isObject(plan.agents)) plan.agents = normalizer.renameNestedFields(plan.agents, NESTED_FIELD_ALIASES)
  if (typeof plan.name === 'number') plan.name = String(plan.name)
  if (plan.version === '1') plan.version = 1
  if (isList(plan.edges) && isList(plan.nodes))
    convertEdgesToDependencies(plan, plan.edges, plan.nodes as MutableJsonObject[], normalizer)
  return plan
}

function readSettings(source: JsonObject, normalizer: FieldNormalizer): Json {
  const settings = normalizer.renameFields(source, SETTINGS_ALIASES)
  if (isObject(settings.limits)) settings.limits = normalizer.renameNestedFields(settings.limits, NESTED_FIELD_ALIASES)
  if (isObject(settings.defaults))
    settings.defaults = readPolicies(normalizer.renameFields(settings.defaults, NODE_ALIASES), normalizer)
  return settings
}

function readNodes(source: Json, normalizer: FieldNormalizer): Json {
  if (isList(source)) return source.map((node) => readNode(node, normalizer))
  if (!isObject(source)) return source
  normalizer.recordChange(createImportMessage('import.keyedNodes'))
  const nodes: Json[] = []
  for (const [id, node] of Object.entries(source))
    normalizer.recordOrigin(nodes, nodes.push(readNode(node, normalizer, id)) - 1, [id])
  return nodes
}

function readNode(source: Json, normalizer: FieldNormalizer, key?: string): Json {
  if (!isObject(source)) return source
  const node = normalizer.renameFields(source, NODE_ALIASES, key === undefined ? {} : { id: key })
  for (const field of ['id', 'race_group', 'name'] as const)
    if (typeof node[field] === 'number') node[field] = readId(node[field], normalizer)
  for (const field of ['depends_on', 'soft_depends_on', 'before'] as const)
    if (node[field] !== undefined) node[field] = readIds(node[field], normalizer)
  for (const field of ['type', 'on_failure', 'join'] as const)
    if (typeof node[field] === 'string') node[field] = toSnakeCase(node[field])
  for (const field of ['condition', 'accept', 'for_each'] as const)
    if (typeof node[field] === 'string') node[field] = stripBraces(node[field], normalizer)
  if (isObject(node.input_map) && (node.params === undefined || isObject(node.params)))
    readInputMap(node, node.input_map, normalizer)
  if (isObject(node.fallback)) readFallback(node, normalizer.renameFields(node.fallback, FALLBACK_ALIASES), normalizer)
  if (isObject(node.simulate)) node.simulate = readSimulate(node.simulate, normalizer)
  if (isObject(node.repeat)) node.repeat = normalizer.renameFields(node.repeat, NESTED_FIELD_ALIASES)
  for (const field of OBJECT_LIST_FIELDS) {
    const items = node[field]
    if (isList(items))
      node[field] = items.map((item) => (isObject(item) ? normalizer.renameFields(item, NESTED_FIELD_ALIASES) : item))
  }
  if (node.nodes !== undefined) node.nodes = readNodes(node.nodes, normalizer)
  if (node.type === undefined && node.tool === undefined) inferType(node, normalizer)
  return readPolicies(node, normalizer)
}

function readId(id: Json, normalizer: FieldNormalizer): Json {
  if (typeof id !== 'number') return id
  normalizer.recordChange(createImportMessage('import.numericIds'))
  return String(id)
}

function readIds(ids: Json, normalizer: FieldNormalizer): Json {
  if (isObject(ids)) return ids
  if (!isList(ids)) normalizer.recordChange(createImportMessage('import.singleId'))
  return (isList(ids) ? ids : [ids]).map((id) => readId(id, normalizer))
}

function stripBraces(expression: string, normalizer: FieldNormalizer): string {
  if (!expression.trimStart().startsWith('{{')) return expression
  normalizer.recordChange(createImportMessage('import.bracesRemoved'))
  return expression.replace(REFERENCE_PATTERN, (match, expressionText: string, closed?: string) =>
    closed ? expressionText.trim() : match,
  )
}

function inferType(node: MutableJsonObject, normalizer: FieldNormalizer): void {
  node.type = INFERENCE_RULES.find(({ field }) => node[field] !== undefined)?.type ?? 'think'
  normalizer.recordChange(createImportMessage('import.inferredType', { type: node.type }))
  if (node.type === 'think' && (node.params === undefined || isObject(node.params)))
    node.params = { prompt: node.name ?? node.id ?? '', ...node.params }
}

function readInputMap(node: MutableJsonObject, inputs: JsonObject, normalizer: FieldNormalizer): void {
  const params: MutableJsonObject = { ...(node.params as JsonObject) }
  if (Object.keys(inputs).some((key) => Object.hasOwn(params, key)))
    return normalizer.recordChange(createImportMessage('import.inputMapConflict'))
  for (const [key, path] of Object.entries(inputs))
    setOwn(params, key, typeof path === 'string' && path.startsWith('$') ? `{{ ${path} }}` : path)
  node.params = params
  normalizer.recordConversion(node, 'input_map', 'params')
}

function readFallback(node: MutableJsonObject, fallback: MutableJsonObject, normalizer: FieldNormalizer): void {
  node.fallback = fallback
  if (isObject(fallback.simulate)) fallback.simulate = readSimulate(fallback.simulate, normalizer)
  if (fallback.mode === 'default' && fallback.value === undefined) {
    fallback.value = fallback.default ?? null
    delete fallback.mode
    normalizer.recordConversion(fallback, 'default', 'value')
  } else if (fallback.mode === 'skip' && Object.keys(fallback).length === 1 && node.on_failure === undefined) {
    node.on_failure = 'continue'
    normalizer.recordConversion(node, 'fallback', 'on_failure')
  }
}

function readSimulate(source: JsonObject, normalizer: FieldNormalizer): Json {
  const script = normalizer.renameFields(source, SIMULATE_ALIASES)
  if (typeof script.error === 'number') script.error = String(script.error)
  for (const field of ['attempts', 'rounds'] as const) {
    const parts = script[field]
    if (isList(parts)) script[field] = parts.map((part) => (isObject(part) ? readSimulate(part, normalizer) : part))
  }
  return script
}

/** Converts the retry, timeout and failure policy fields of a node or of `settings.defaults`. */
function readPolicies(node: MutableJsonObject, normalizer: FieldNormalizer): MutableJsonObject {
  if (isObject(node.retry)) node.retry = normalizer.renameFields(node.retry, RETRY_ALIASES)
  const retry = (node.retry ?? {}) as MutableJsonObject
  const convertField = (
    container: MutableJsonObject,
    field: string,
    target: MutableJsonObject,
    canonical: string,
    transform: (value: number) => Json,
  ): void => {
    const rawValue = container[field]
    const value = typeof rawValue === 'string' && /^\d+(\.\d+)?$/.test(rawValue) ? Number(rawValue) : rawValue
    if (typeof value !== 'number' || target[canonical] !== undefined) return
    target[canonical] = transform(value)
    if (target === retry) node.retry = retry
    normalizer.recordConversion(container, field, canonical)
  }
  for (const container of isObject(retry) ? [node, retry] : []) {
    convertField(container, 'max_retries', retry, 'max_attempts', (retries) => retries + 1)
    convertField(container, 'retry_delay_seconds', retry, 'base_delay', (seconds) => `${seconds}s`)
  }
  convertField(node, 'timeout_seconds', node, 'attempt_timeout', (seconds) => `${seconds}s`)
  convertField(node, 'timeout_ms', node, 'attempt_timeout', (ms) => `${ms}ms`)
  if (typeof node.critical === 'boolean' && (node.critical || node.on_failure === undefined)) {
    if (!node.critical) node.on_failure = 'continue'
    normalizer.recordConversion(node, 'critical', 'on_failure')
  }
  return node
}

/** Edges with an unknown target or with extra fields remain in `plan.edges`, to be reported. */
function convertEdgesToDependencies(
  plan: MutableJsonObject,
  edges: readonly Json[],
  nodes: MutableJsonObject[],
  normalizer: FieldNormalizer,
): void {
  const byId = new Map(nodes.filter(isObject).map((node) => [node.id, node as MutableJsonObject]))
  const unresolvedEdges = edges.filter((source) => {
    const {
      from,
      to,
      id: _label,
      ...extraFields
    } = isObject(source) ? normalizer.renameFields(source, EDGE_ALIASES) : ({} as MutableJsonObject)
    const node = byId.get(readId(to ?? null, normalizer))
    const isPlain = from !== undefined && typeof from !== 'object' && !Object.keys(extraFields).length
    const dependencies = isPlain && node && (node.depends_on ??= [])
    return !(isList(dependencies) && (dependencies as Json[]).push(readId(from!, normalizer)))
  })
  if (unresolvedEdges.length < edges.length) normalizer.recordChange(createImportMessage('import.edges'))
  if (unresolvedEdges.length) plan.edges = unresolvedEdges
  else delete plan.edges
}
