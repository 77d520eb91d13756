import { DAGSCOPE_ATTRIBUTES } from './attribute-names.ts'
import type { TraceImportNotes } from './notes.ts'
import type { TraceStep } from './steps.ts'

/** Limits the inferred edges, which would otherwise fully connect two consecutive sets of parallel spans. */
const MAX_REUSED_PREDECESSORS = 6

/** Infers the dependencies that span links do not specify, and returns `siblings` in topological order. */
export function sortStepsTopologically(siblings: readonly TraceStep[], notes: TraceImportNotes): TraceStep[] {
  const getSeq = ({ treeNode }: TraceStep): number => Number(treeNode.span.attributes[DAGSCOPE_ATTRIBUTES.seq]) || 0
  const byStart = siblings.toSorted(
    (a, b) => a.treeNode.start - b.treeNode.start || a.treeNode.end - b.treeNode.end || getSeq(a) - getSeq(b),
  )
  inferOrder(byStart.filter(({ isNative }) => !isNative))
  return sortAndBreakCycles(byStart, notes)
}

/** Makes each span depend on the spans that ended before it started, omitting transitively implied edges. */
function inferOrder(byStart: readonly TraceStep[]): void {
  const byEnd = byStart
    .map((step, rank) => ({ step, rank }))
    .toSorted((a, b) => a.step.treeNode.end - b.step.treeNode.end)
  /** For each rank in `byStart`, the number of spans that had ended when that span started. */
  const endedBefore: number[] = []
  let [endedCount, impliedCount] = [0, 0]
  for (const [rank, step] of byStart.entries()) {
    const previousEndedCount = endedCount
    for (
      let next;
      (next = byEnd[endedCount]!).rank < rank && next.step.treeNode.end <= step.treeNode.start;
      endedCount++
    )
      impliedCount = Math.max(impliedCount, endedBefore[next.rank]!)
    endedBefore.push(endedCount)
    if (step.dependencies.size > 0) continue
    const from = Math.max(impliedCount, Math.min(previousEndedCount, endedCount - MAX_REUSED_PREDECESSORS))
    for (const earlier of byEnd.slice(from, endedCount)) step.dependencies.set(earlier.step, 'inferred')
  }
}

/** Sorts `steps` with an iterative depth-first search, and deletes each edge that closes a cycle. */
function sortAndBreakCycles(steps: readonly TraceStep[], notes: TraceImportNotes): TraceStep[] {
  const [done, open] = [new Set<TraceStep>(), new Set<TraceStep>()]
  const stack: [TraceStep, Iterator<TraceStep>][] = []
  const visitStep = (step: TraceStep): void => void (open.add(step), stack.push([step, step.dependencies.keys()]))
  for (const first of steps) {
    if (!done.has(first)) visitStep(first)
    while (stack.length > 0) {
      const [step, dependencies] = stack.at(-1)!
      const dependency = dependencies.next().value as TraceStep | undefined
      if (!dependency) {
        stack.pop()
        done.add(step)
      } else if (done.has(dependency)) continue
      else if (!open.has(dependency)) visitStep(dependency)
      else {
        if (step.dependencies.get(dependency) !== 'inferred') notes.addNote('droppedLinks')
        step.dependencies.delete(dependency)
      }
    }
  }
  return [...done]
}
