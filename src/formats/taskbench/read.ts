import { isList, isObject, setOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import { toText } from '../../plan/expressions/template.ts'
import type { Problem } from '../../plan/problem.ts'
import type { EdgeEndpoint } from '../../plan/unresolved-edges.ts'
import { findClosestName } from '../../plan/values/suggestions.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { createPositionResolver, TextError, type ParsedText } from '../shared/parsed-text.ts'
import { listRecordItems, parseJsonRecords, getRecordChild, unwrapRecord } from '../translation/json-records.ts'
import { IdGenerator } from '../../plan/ids.ts'
import {
  createExpectationError,
  createPlanHeading,
  getProblemNodeIndex,
  createPlanEntry,
  toSnakeCase,
} from '../translation/plan-translation.ts'
import type { ImportNotes, ReferenceSyntax, PlanTranslation } from '../translation/plan-translation.ts'
import { createImporterMessage } from '../translation/importer-messages.ts'

const REFERENCE_PATTERN = /^<node-(\d+)>\.(?!(?:wav|mp3|mp4|jpg|png|txt)$)([a-z_]\w*)$|<node-(\d+)>(?:\.output\b)?/g

/** Reads one TaskBench record, a list of records, or one record per line. */
export function readTaskBench(text: string): ImportEntry[] {
  const getPosition = createPositionResolver(text)
  return parseJsonRecords(text)
    .flatMap(listRecordItems)
    .map((record) => {
      const request = record instanceof TextError || !isObject(record.value) ? '' : record.value.user_request
      return createPlanEntry(toText(request ?? null), getPosition, (notes) =>
        translateRecord(unwrapRecord(record), notes),
      )
    })
}

function translateRecord(record: ParsedText, notes: ImportNotes): PlanTranslation {
  const outer = isObject(record.value) ? record.value : {}
  // TaskBench's own inference script puts the model's plan under "result".
  const plan = isObject(outer.result) ? getRecordChild(record, 'result') : record
  const planFields = isObject(plan.value) ? plan.value : {}
  const { task_nodes: tasks, task_links: links = [] } = planFields
  if (!isList(tasks))
    throw createExpectationError(createImporterMessage('importer.taskBenchPlan'), plan.getOffset(['task_nodes']))
  if (!isList(links))
    throw createExpectationError(createImporterMessage('importer.taskBenchLinks'), plan.getOffset(['task_links']))
  notes.noteDroppedFields({ ...outer, ...planFields }, ['user_request', 'result', 'task_nodes', 'task_links'])

  const idGenerator = new IdGenerator()
  const tools = tasks.map((task, index) => {
    if (isObject(task) && typeof task.task === 'string') return task.task
    throw createExpectationError(createImporterMessage('importer.taskBenchNode'), plan.getOffset(['task_nodes', index]))
  })
  const ids = tools.map((tool) => idGenerator.generateId(toSnakeCase(tool)))
  const references: ReferenceSyntax = {
    pattern: REFERENCE_PATTERN,
    getPath([, fieldNodeNumber, field, number = fieldNodeNumber]) {
      const id = ids[Number(number)] ?? `node-${number}`
      return field && field !== 'output' ? `${id}.${field}` : id
    },
  }
  const resolveLinkEnd = createLinkEndResolver(tools, ids)
  const dependencies = new Map(ids.map((id) => [id, new Set<string>()]))
  const unresolvedLinks: { from: EdgeEndpoint; to: EdgeEndpoint; index: number }[] = []
  links.forEach((link, index) => {
    if (!isObject(link))
      throw createExpectationError(
        createImporterMessage('importer.taskBenchLink'),
        plan.getOffset(['task_links', index]),
      )
    notes.noteDroppedFields(link, ['source', 'target', 'targets'], 'link')
    for (const from of [link.source ?? null].flat().map(resolveLinkEnd))
      for (const to of [link.target ?? link.targets ?? null].flat().map(resolveLinkEnd))
        if (typeof from === 'string' && typeof to === 'string') dependencies.get(to)!.add(from)
        else unresolvedLinks.push({ from, to, index })
  })

  const nodes = (tasks as JsonObject[]).map((task, index): JsonObject => {
    notes.noteDroppedFields(task, ['task', 'arguments'], 'node')
    const params = notes.convertReferences(convertArguments(task.arguments, notes), references) as JsonObject
    const dependsOn = [...dependencies.get(ids[index]!)!]
    return {
      id: ids[index]!,
      ...(task.task ? { tool: task.task } : { type: 'tool' }),
      ...(Object.keys(params).length && { params }),
      ...(dependsOn.length && { depends_on: dependsOn }),
    }
  })
  const getOffset = (problem: Problem): number =>
    problem.path[0] === 'edges'
      ? plan.getOffset(['task_links', unresolvedLinks[problem.path[1] as number]!.index])
      : plan.getOffset(['task_nodes', getProblemNodeIndex(problem) ?? 0])
  const edges = unresolvedLinks.map(({ from, to }) => ({ from, to }))
  return {
    draft: { ...createPlanHeading(outer.user_request), nodes, ...(edges.length && { edges }) },
    getOffset,
  }
}

/**
 * Returns a function that resolves a link end, which is a tool name, to a node id. An unknown or ambiguous name yields
 * candidates for the user to choose from.
 */
function createLinkEndResolver(tools: readonly string[], ids: readonly string[]): (rawEnd: Json) => EdgeEndpoint {
  const nodeIdsByTool = new Map<string, string[]>(tools.map((tool) => [tool, []]))
  tools.forEach((tool, index) => nodeIdsByTool.get(tool)!.push(ids[index]!))
  return (rawEnd) => {
    const name = typeof rawEnd === 'string' ? rawEnd : JSON.stringify(rawEnd)
    const named = nodeIdsByTool.get(name)
    if (named) return named.length === 1 ? named[0]! : { name, may_be: named }
    const idByNumber = ids[Number(/^(?:<node-)?(\d+)>?$/.exec(name)?.[1])]
    const suggestedId = idByNumber ?? findClosestName(toSnakeCase(name), ids.slice(0, 1000))
    return { name, may_be: suggestedId === undefined ? [] : [suggestedId] }
  }
}

/** Converts `rawArguments`, whose items are `{ name, value }` pairs or positional values, to params. */
function convertArguments(rawArguments: Json | undefined, notes: ImportNotes): JsonObject {
  if (isObject(rawArguments) && !('name' in rawArguments && 'value' in rawArguments)) return rawArguments
  const params: Record<string, Json> = {}
  for (const [index, argument] of [rawArguments ?? []].flat().entries()) {
    const { name, value, ...extraFields } = isObject(argument) ? argument : ({} as JsonObject)
    const named = typeof name === 'string' && !name.includes('<node-') && !Object.hasOwn(params, name)
    if (named && value !== undefined && !Object.keys(extraFields).length) setOwn(params, name, value)
    else {
      let key = `arg${index + 1}`
      while (Object.hasOwn(params, key)) key += '_'
      params[key] = argument
      notes.recordChange(createImporterMessage('importer.positionalArgument'))
    }
  }
  return params
}
