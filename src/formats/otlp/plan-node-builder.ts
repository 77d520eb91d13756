import { IdGenerator } from '../../plan/ids.ts'
import { jsonEquals, type Json } from '../../plan/values/json.ts'
import { FAILURE_POLICIES, ID_PATTERN, type PlanNode } from '../../plan/schema.ts'
import { DAGSCOPE_ATTRIBUTES } from './attribute-names.ts'
import type { TraceImportNotes } from './notes.ts'
import type { TraceStep } from './steps.ts'

const MAX_ID_LENGTH = 40

/** Converts topologically sorted steps to plan nodes. */
export class PlanNodeBuilder {
  /** Each step's id within its container. */
  readonly ids: Map<TraceStep, string> = new Map()
  /** The native loops that are imported as loops, so that their items keep their ids. */
  readonly loops: Map<TraceStep, 'for_each' | 'repeat'> = new Map()

  constructor(private readonly notes: TraceImportNotes) {}

  buildNodes(siblings: readonly TraceStep[]): PlanNode[] {
    const idGenerator = new IdGenerator()
    // Assign ids to native spans first, so that a third-party span cannot take one of them.
    for (const step of siblings.toSorted((a, b) => Number(b.isNative) - Number(a.isNative)))
      this.ids.set(step, idGenerator.generateId(getPreferredId(step)))
    return siblings.map((step) => {
      const listDependencyIds = (hard: boolean): string[] =>
        [...step.dependencies]
          .filter(([, kind]) => (kind === 'hard') === hard)
          .map(([dependency]) => this.ids.get(dependency)!)
      const [id, hard, soft] = [this.ids.get(step)!, listDependencyIds(true), listDependencyIds(false)]
      const name = step.isNative ? step.treeNode.span.attributes[DAGSCOPE_ATTRIBUTES.label] : step.treeNode.span.name
      return {
        id,
        ...(name && name !== id && { name: String(name) }),
        ...this.buildTypeFields(step),
        ...(hard.length > 0 && { depends_on: hard }),
        ...(soft.length > 0 && { soft_depends_on: soft }),
        ...(step.isNative && getPolicyFields(step)),
      }
    })
  }

  private buildTypeFields(step: TraceStep): Partial<PlanNode> {
    const { span, semantics } = step.treeNode
    const type = step.isNative ? span.attributes[DAGSCOPE_ATTRIBUTES.type] : undefined
    if (type === 'for_each' || type === 'repeat') {
      const loop = this.buildLoop(step, type)
      if (loop) return loop
    }
    if (step.children.length > 0) return { type: 'group', nodes: this.buildNodes(step.children) }
    const kind = semantics.kind === 'unknown' ? undefined : semantics.kind
    const tool = step.isNative
      ? (span.attributes[DAGSCOPE_ATTRIBUTES.tool] ?? type)
      : (semantics.tool ?? semantics.model ?? kind)
    const service = String(span.resource['service.name'] ?? '').replace(/^unknown_service.*/, '')
    return { tool: String(tool || service || 'span') }
  }

  private buildLoop(step: TraceStep, type: 'for_each' | 'repeat'): Partial<PlanNode> | undefined {
    if (step.children.length === 0) return undefined
    const items = step.children.toSorted((a, b) => getLoopIndex(a) - getLoopIndex(b))
    const isNumbered = items.every(
      (item, index) => item.isNative && getLoopIndex(item) === index && item.dependencies.size === 0,
    )
    const itemFields = isNumbered && !items.some(isLoop) ? items.map((item) => this.buildTypeFields(item)) : undefined
    const body = itemFields?.find(({ nodes }) => nodes) ?? itemFields?.[0]
    // An item that never started has no nodes, so it matches any loop body.
    const matchesBody = (typeFields: Partial<PlanNode>, index: number): boolean =>
      jsonEquals(typeFields as Json, body as Json) || (!typeFields.nodes && items[index]!.calls.length === 0)
    if (itemFields?.every(matchesBody)) {
      this.loops.set(step, type)
      step.children = items
      return { ...body, ...(type === 'repeat' ? { repeat: { max: items.length } } : { for_each: [...items.keys()] }) }
    }
    this.notes.addNote('unevenLoops')
    return (
      itemFields && {
        type: 'group',
        nodes: itemFields.map((typeFields, index) => this.buildItemNode(items[index]!, index, typeFields)),
      }
    )
  }

  private buildItemNode(step: TraceStep, index: number, typeFields: Partial<PlanNode>): PlanNode {
    this.ids.set(step, `item_${index}`)
    return { id: `item_${index}`, ...typeFields }
  }
}

function getLoopIndex({ treeNode }: TraceStep): number {
  return Number(treeNode.span.attributes[DAGSCOPE_ATTRIBUTES.index])
}

function isLoop({ treeNode }: TraceStep): boolean {
  return ['for_each', 'repeat'].includes(treeNode.span.attributes[DAGSCOPE_ATTRIBUTES.type] as string)
}

function getPreferredId({ isNative, treeNode: { span } }: TraceStep): string {
  const nativeId = isNative
    ? String(span.attributes[DAGSCOPE_ATTRIBUTES.node])
        .split('/')
        .at(-1)!
        .replace(/^.*\[(\d+)\]$/, 'item_$1')
    : ''
  if (ID_PATTERN.test(nativeId)) return nativeId
  const sanitizedName = span.name.slice(0, 10 * MAX_ID_LENGTH).replace(/[^\p{L}\p{M}\p{N}_-]+/gu, '_')
  return (
    [...sanitizedName]
      .slice(0, MAX_ID_LENGTH)
      .join('')
      .replace(/^_+|_+$/g, '') || 'span'
  )
}

function getPolicyFields({ treeNode: { span } }: TraceStep): Partial<PlanNode> {
  const {
    [DAGSCOPE_ATTRIBUTES.race]: race,
    [DAGSCOPE_ATTRIBUTES.join]: join,
    [DAGSCOPE_ATTRIBUTES.onFailure]: policy,
  } = span.attributes
  const onFailure = FAILURE_POLICIES.find((candidate) => candidate === policy)
  return {
    ...(typeof race === 'string' ? { race_group: race } : onFailure && { on_failure: onFailure }),
    ...(join === 'any' && { join }),
  }
}
