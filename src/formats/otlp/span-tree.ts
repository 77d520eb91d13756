import type { Tokens } from '../../core/log/events.ts'
import { addTokens, NO_TOKENS } from '../../core/log/tokens.ts'
import { jsonEquals } from '../../plan/values/json.ts'
import { parseSpanSemantics, type SpanSemantics } from './conventions.ts'
import type { TraceImportNotes } from './notes.ts'
import { toMilliseconds, type Span } from './span.ts'

/** A span with its position in the trace's tree. */
export interface SpanTreeNode {
  readonly span: Span
  readonly semantics: SpanSemantics
  parent: SpanTreeNode | null
  children: SpanTreeNode[]
  /** The nanoseconds added to the span's timestamps to correct clock skew. */
  clockShift: bigint
  /** Milliseconds since the start of the trace. */
  start: number
  end: number
  /** The span's token usage, excluding the usage that its descendants report. */
  tokens: Tokens
}

export interface SpanTree {
  /** Each parent comes before its children. */
  all: SpanTreeNode[]
  byId: ReadonlyMap<string, SpanTreeNode>
  origin: bigint
}

/** Builds the tree of one trace's `spans`. It uses no recursion, because the depth may equal the span count. */
export function buildSpanTree(spans: readonly Span[], notes: TraceImportNotes): SpanTree {
  const { treeNodes, byId } = deduplicateSpans(spans, notes)
  for (const treeNode of treeNodes) {
    treeNode.parent = byId.get(treeNode.span.parentId) ?? null
    treeNode.parent?.children.push(treeNode)
    if (!treeNode.parent && treeNode.span.parentId) notes.addNote('orphans')
  }
  const all = listParentsFirst(treeNodes, notes)
  for (const treeNode of all) correctClockSkew(treeNode, notes)
  const origin = all.reduce(
    (first, { span, parent }) => (!parent && span.start < first ? span.start : first),
    2n ** 67n,
  )
  for (const treeNode of all) {
    const { span, clockShift } = treeNode
    if (span.end < span.start) notes.addNote('unended')
    treeNode.start = toMilliseconds(span.start + clockShift - origin)
    treeNode.end = Math.max(treeNode.start, toMilliseconds(span.end + clockShift - origin))
  }
  computeSelfTokens(all)
  return { all, byId, origin }
}

/** Removes the duplicates that a retrying exporter sends. Different spans that share an id are both retained. */
function deduplicateSpans(
  spans: readonly Span[],
  notes: TraceImportNotes,
): { treeNodes: SpanTreeNode[]; byId: Map<string, SpanTreeNode> } {
  const byId = new Map<string, SpanTreeNode>()
  const treeNodes: SpanTreeNode[] = []
  for (const span of spans) {
    const sameIdSpan = byId.get(span.id)?.span
    if (sameIdSpan?.start === span.start && sameIdSpan.end === span.end && sameIdSpan.name === span.name) {
      notes.addNote('repeated')
      continue
    }
    const semantics = parseSpanSemantics(span)
    const treeNode = {
      span,
      semantics,
      parent: null,
      children: [],
      clockShift: 0n,
      start: 0,
      end: 0,
      tokens: NO_TOKENS,
    }
    treeNodes.push(treeNode)
    if (!sameIdSpan) byId.set(span.id, treeNode)
  }
  return { treeNodes, byId }
}

function listParentsFirst(treeNodes: readonly SpanTreeNode[], notes: TraceImportNotes): SpanTreeNode[] {
  const reached = new Set<SpanTreeNode>()
  const visitSubtree = (top: SpanTreeNode): void => {
    const queue = [top]
    for (const treeNode of queue) if (reached.add(treeNode)) for (const child of treeNode.children) queue.push(child)
  }
  for (const treeNode of treeNodes) if (!treeNode.parent) visitSubtree(treeNode)
  for (let treeNode of treeNodes) {
    if (reached.has(treeNode)) continue
    for (const ancestors = new Set<SpanTreeNode>(); !ancestors.has(treeNode); treeNode = treeNode.parent!)
      ancestors.add(treeNode)
    treeNode.parent!.children.splice(treeNode.parent!.children.indexOf(treeNode), 1)
    treeNode.parent = null
    notes.addNote('circular')
    visitSubtree(treeNode)
  }
  return [...reached]
}

/**
 * Shifts children so that none starts before its parent. Children from another process share a clock, so they are
 * shifted by the same amount.
 */
function correctClockSkew({ span, clockShift, children }: SpanTreeNode, notes: TraceImportNotes): void {
  if (clockShift === 0n && children.every((child) => child.span.start >= span.start)) return
  const clocks = new Map<unknown, SpanTreeNode[]>()
  for (const child of children) {
    const { resource } = child.span
    const clock = jsonEquals(resource, span.resource) ? child : JSON.stringify(resource)
    if (!clocks.get(clock)?.push(child)) clocks.set(clock, [child])
  }
  for (const [clock, sameClockChildren] of clocks) {
    const inherited = typeof clock === 'string' ? 0n : clockShift
    const first = sameClockChildren.reduce(
      (earliest, child) => (child.span.start < earliest ? child.span.start : earliest),
      2n ** 67n,
    )
    const requiredShift = span.start + clockShift - first
    for (const child of sameClockChildren) child.clockShift = requiredShift > inherited ? requiredShift : inherited
    if (requiredShift > inherited) notes.addNote('skewed', sameClockChildren.length)
  }
}

/**
 * Subtracts each span's descendant usage from its token counts, because agents, chains and wrappers repeat the counts
 * of nested model calls. Usage inside a model call's tools is not subtracted, since the model call does not include it.
 */
function computeSelfTokens(all: readonly SpanTreeNode[]): void {
  const descendantTokens = new Map<SpanTreeNode, { total: Tokens; outsideTools: Tokens }>()
  const ZERO_TOTALS = { total: NO_TOKENS, outsideTools: NO_TOKENS }
  for (const treeNode of all.toReversed()) {
    const { tokens, isModelCall, tool } = treeNode.semantics
    const { total, outsideTools } = descendantTokens.get(treeNode) ?? ZERO_TOTALS
    const alreadyCounted = isModelCall ? outsideTools : total
    const [input, output] = (['input', 'output'] as const).map((side) =>
      Math.max(0, (tokens?.[side] ?? 0) - alreadyCounted[side]),
    )
    if (input || output) treeNode.tokens = { input: input!, output: output! }
    if (!treeNode.parent || (treeNode.tokens === NO_TOKENS && total === NO_TOKENS)) continue
    const sums = descendantTokens.get(treeNode.parent) ?? ZERO_TOTALS
    descendantTokens.set(treeNode.parent, {
      total: addTokens(sums.total, addTokens(total, treeNode.tokens)),
      outsideTools: tool ? sums.outsideTools : addTokens(sums.outsideTools, addTokens(outsideTools, treeNode.tokens)),
    })
  }
}
