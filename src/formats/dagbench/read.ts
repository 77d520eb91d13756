import { getChild, isList, isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import { toText } from '../../plan/expressions/template.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { createPositionResolver, TextError, type ParsedText } from '../shared/parsed-text.ts'
import { listRecordItems, parseJsonRecords, unwrapRecord } from '../translation/json-records.ts'
import { IdGenerator } from '../../plan/ids.ts'
import {
  createExpectationError,
  getProblemNodeIndex,
  createPlanEntry,
  type ImportNotes,
  type PlanTranslation,
} from '../translation/plan-translation.ts'
import { createImporterMessage } from '../translation/importer-messages.ts'

/** Reads a DAGBench `task_graph`. Each task's `cost` becomes its simulated latency. */
export function readDagBench(text: string): ImportEntry[] {
  const getPosition = createPositionResolver(text)
  return parseJsonRecords(text)
    .flatMap(listRecordItems)
    .map((record) => {
      const name = record instanceof TextError ? '' : getChild(record.value as Json, 'name')
      return createPlanEntry(toText(name ?? null), getPosition, (notes) =>
        translateTaskGraph(unwrapRecord(record), notes),
      )
    })
}

function translateTaskGraph({ value, getOffset }: ParsedText, notes: ImportNotes): PlanTranslation {
  const getTaskGraphOffset = (...path: (string | number)[]): number => getOffset(['task_graph', ...path])
  const benchmark = isObject(value) ? value : {}
  const graph = isObject(benchmark.task_graph) ? benchmark.task_graph : {}
  const { tasks, dependencies } = graph
  if (!isList(tasks) || !isList(dependencies))
    throw createExpectationError(createImporterMessage('importer.dagbenchGraph'), getTaskGraphOffset())
  notes.recordChange(createImporterMessage('importer.costAsLatency'))
  notes.noteDroppedFields({ ...benchmark, ...graph }, ['name', 'task_graph', 'tasks', 'dependencies'])

  const idGenerator = new IdGenerator()
  const byName = new Map<Json | undefined, { id: string; depends_on: Json[] }>()
  const nodes = tasks.map((task, index) => {
    const { name, cost: rawCost } = isObject(task) ? task : ({} as JsonObject)
    const cost = typeof rawCost === 'string' && /^\d+(\.\d+)?$/.test(rawCost) ? Number(rawCost) : rawCost
    if (typeof name !== 'string' || typeof cost !== 'number' || cost < 0)
      throw createExpectationError(createImporterMessage('importer.dagbenchTask'), getTaskGraphOffset('tasks', index))
    notes.noteDroppedFields(task as JsonObject, ['name', 'cost'], 'task')
    // A duplicate name reuses its id, so that validation reports the duplicate.
    const id = byName.get(name)?.id ?? idGenerator.generateId(name)
    const simulate = { latency: `${Number(cost.toFixed(6))}ms` }
    const node = { id, ...(id !== name && { name }), tool: 'task', depends_on: [], simulate }
    byName.set(name, node)
    return node
  })
  const unresolvedIndexes: number[] = []
  const edges = dependencies.flatMap((link, index) => {
    if (!isObject(link) || link.source === undefined || link.target === undefined)
      throw createExpectationError(
        createImporterMessage('importer.dagbenchDependency'),
        getTaskGraphOffset('dependencies', index),
      )
    notes.noteDroppedFields(link, ['source', 'target'], 'dependency')
    const from = byName.get(link.source)?.id ?? link.source
    if (byName.get(link.target)?.depends_on.push(from)) return []
    unresolvedIndexes.push(index)
    return { from, to: link.target }
  })
  return {
    draft: {
      ...(benchmark.name !== undefined && { name: benchmark.name }),
      settings: { concurrency: nodes.length || 1 },
      nodes,
      ...(edges.length && { edges }),
    },
    getOffset: (problem) =>
      problem.path[0] === 'edges'
        ? getTaskGraphOffset('dependencies', unresolvedIndexes[problem.path[1] as number]!)
        : getTaskGraphOffset('tasks', getProblemNodeIndex(problem) ?? 0),
  }
}
