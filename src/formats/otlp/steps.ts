import { LIMITS } from '../../plan/values/limits.ts'
import { DAGSCOPE_ATTRIBUTES } from './attribute-names.ts'
import type { TraceImportNotes } from './notes.ts'
import type { SpanTreeNode, SpanTree } from './span-tree.ts'

/** A span that is imported as a node. */
export interface TraceStep {
  readonly treeNode: SpanTreeNode
  /** Whether dagscope exported the span, in which case its attributes fully describe the node. */
  readonly isNative: boolean
  readonly container: TraceStep | null
  readonly depth: number
  /** In topological order after `sortStepsTopologically`. */
  children: TraceStep[]
  /** The spans of the node's attempts, which are imported as its events. */
  readonly calls: SpanTreeNode[]
  readonly dependencies: Map<TraceStep, 'hard' | 'soft' | 'inferred'>
}

export interface TraceSteps {
  top: TraceStep[]
  /** Each container comes before its children. */
  all: TraceStep[]
  /** The run span, if the trace was exported by dagscope. */
  run: SpanTreeNode | undefined
}

export function buildTraceSteps(tree: SpanTree, notes: TraceImportNotes): TraceSteps {
  const steps: TraceSteps = { top: [], all: [], run: undefined }
  const stepsByTreeNode = new Map<SpanTreeNode | null | undefined, TraceStep | null>()
  for (const treeNode of tree.all) {
    const kind = treeNode.span.attributes[DAGSCOPE_ATTRIBUTES.kind]
    let container = stepsByTreeNode.get(treeNode.parent) ?? null
    if (kind === 'run' && !treeNode.parent && !steps.run) steps.run = treeNode
    else if (
      (kind === 'attempt' || kind === 'fallback') &&
      container?.isNative &&
      container.treeNode === treeNode.parent
    ) {
      container.calls.push(treeNode)
      stepsByTreeNode.set(treeNode, container)
    } else {
      if (container?.depth === LIMITS.groupDepth) {
        container = container.container
        notes.addNote('flattened')
      }
      const depth = container ? container.depth + 1 : 0
      const step: TraceStep = {
        treeNode,
        isNative: kind === 'node',
        container,
        depth,
        children: [],
        calls: [],
        dependencies: new Map(),
      }
      ;(container?.children ?? steps.top).push(step)
      steps.all.push(step)
      stepsByTreeNode.set(treeNode, step)
    }
  }
  for (const step of steps.all) {
    const { links, traceId } = step.treeNode.span
    for (const { id, traceId: trace, attributes } of links) {
      const pair = trace === traceId ? findSiblingAncestors(step, stepsByTreeNode.get(tree.byId.get(id))) : undefined
      const dependencyKind = attributes[DAGSCOPE_ATTRIBUTES.dependency]
      if (pair)
        pair[0].dependencies.set(
          pair[1],
          dependencyKind === 'soft' || dependencyKind === 'inferred' ? dependencyKind : 'hard',
        )
      else notes.addNote('droppedLinks')
    }
  }
  return steps
}

/** Returns the ancestors of `a` and `b` that are siblings, because an edge can only connect nodes in the same group. */
function findSiblingAncestors(a: TraceStep, b: TraceStep | null | undefined): [TraceStep, TraceStep] | undefined {
  if (!b || a === b) return undefined
  if (a.container === b.container) return [a, b]
  return a.depth > b.depth ? findSiblingAncestors(a.container!, b) : findSiblingAncestors(a, b.container)
}
