import {
  FINAL_RUN_STATUSES,
  RUN_FORMAT,
  RUN_VERSION,
  SETTLED_STATUSES,
  type NodeEvent,
  type RunEvent,
  type RunHeader,
} from '../../core/log/events.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import { DAGSCOPE_ATTRIBUTES } from './attribute-names.ts'
import { TraceImportNotes } from './notes.ts'
import { sortStepsTopologically } from './order.ts'
import { PlanNodeBuilder } from './plan-node-builder.ts'
import { buildSpanTree } from './span-tree.ts'
import type { Span } from './span.ts'
import { buildStepOutcome, buildStepChanges, type TimedNodeChange } from './step-events.ts'
import { buildTraceSteps, type TraceStep, type TraceSteps } from './steps.ts'
import type { Message } from '../../plan/messages/message.ts'
import { createSyntaxMessage } from '../shared/syntax-messages.ts'

export interface TraceLog {
  header: RunHeader & Required<Pick<RunHeader, 'imported'>>
  events: RunEvent[]
}

const KNOWN_STATUSES = new Set<unknown>([...FINAL_RUN_STATUSES, ...SETTLED_STATUSES, 'pending', 'running', 'paused'])

export function createSpanLimitMessage(): Message {
  return createSyntaxMessage('syntax.tooManySpans', { limit: LIMITS.nodes })
}

/** Returns the number of nodes that `spans` produce. Native run and call spans produce none. */
export function countNodeSpans(spans: readonly Span[]): number {
  return spans.filter(({ attributes }) => (attributes[DAGSCOPE_ATTRIBUTES.kind] ?? 'node') === 'node').length
}

/**
 * Converts one trace to a run log. Unless `isComplete` is set, more spans may arrive, so no `run_ended` event is added.
 */
export function buildTraceLog(spans: readonly Span[], isComplete: boolean): TraceLog {
  const notes = new TraceImportNotes()
  const tree = buildSpanTree(spans, notes)
  const steps = buildTraceSteps(tree, notes)
  steps.top = sortStepsTopologically(steps.top, notes)
  for (const step of steps.all)
    if (step.children.length > 1) step.children = sortStepsTopologically(step.children, notes)
  const nodeBuilder = new PlanNodeBuilder(notes)
  const nodes = nodeBuilder.buildNodes(steps.top)
  const { events, inferred } = buildEvents(steps, nodeBuilder)
  notes.addNote('inferred', inferred.length)
  notes.addNote('unknownStatus', spans.filter(hasUnknownStatus).length)
  const ending = isComplete && getFinalStatus(steps)
  const t = Math.max(events.at(-1)?.t ?? 0, steps.run?.end ?? 0)
  if (ending) events.push({ seq: events.length + 1, t, type: 'run_ended', status: ending })

  const root = steps.run ?? tree.all.find(({ span }) => !span.parentId)
  const { traceId, name, attributes } = (root ?? steps.top[0]!.treeNode).span
  const title = String(attributes[DAGSCOPE_ATTRIBUTES.plan] ?? (root || isComplete ? name : `${name} …`))
  const outputStep = steps.top.find(({ treeNode }) => treeNode === root)
  const header: TraceLog['header'] = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    id: traceId,
    started: new Date(Number(tree.origin / 1_000_000n)).toISOString(),
    mode: attributes[DAGSCOPE_ATTRIBUTES.simulated] === true ? 'simulated' : 'real',
    seed: 0,
    input: root?.semantics.input ?? {},
    plan: {
      version: 1,
      name: title,
      nodes,
      ...(outputStep && nodes.length > 1 && { output: `{{ $["${nodeBuilder.ids.get(outputStep)}"] }}` }),
    },
    imported: { trace: traceId, start_ns: String(tree.origin), inferred, notes: notes.listNotes() },
  }
  return { header, events }
}

/** Emits events parent first and sorts them stably, so that a cause precedes its effects at the same timestamp. */
function buildEvents({ top }: TraceSteps, { ids, loops }: PlanNodeBuilder): { events: RunEvent[]; inferred: string[] } {
  const events: NodeEvent[] = []
  const inferred: string[] = []
  const fullIds = new Map<unknown, string>()

  const emitStepEvents = (step: TraceStep, node: string): void => {
    const { treeNode, children, dependencies } = step
    const loop = loops.get(step)
    const addEvent = (change: TimedNodeChange): void =>
      void events.push(Object.assign({ seq: 0, t: 0, type: '', node }, change))
    if (step.isNative) fullIds.set(treeNode.span.attributes[DAGSCOPE_ATTRIBUTES.node], node)
    if ([...dependencies.values()].includes('inferred')) inferred.push(node)
    const changes = buildStepChanges(step)
    for (const change of changes) change.t = Math.min(change.t, treeNode.end)
    // A native node may wait before it starts its children, and its span includes that wait.
    const expandTime = step.isNative
      ? children.reduce((first, child) => Math.min(first, child.treeNode.start), treeNode.end)
      : treeNode.start
    const splitIndex = changes.findIndex(
      ({ t, type }) => t > expandTime || type === 'gave_up' || type === 'attempt_failed',
    )
    const [before, after] = splitIndex < 0 ? [changes, []] : [changes.slice(0, splitIndex), changes.slice(splitIndex)]
    before.forEach(addEvent)
    if (loop === 'for_each') addEvent({ t: expandTime, type: 'expanded', items: [...children.keys()] })
    else if (!loop && children.length > 0) addEvent({ t: expandTime, type: 'expanded' })
    let iterationTime = 0
    for (const [index, child] of children.entries()) {
      if (loop === 'repeat')
        addEvent({ t: (iterationTime = Math.max(iterationTime, child.treeNode.start)), type: 'expanded' })
      emitStepEvents(child, loop ? `${node}[${index}]` : `${node}/${ids.get(child)}`)
    }
    after.forEach(addEvent)
    const outcome = buildStepOutcome(step)
    if (outcome) addEvent({ t: treeNode.end, type: 'node_settled', ...outcome })
  }

  for (const step of top) emitStepEvents(step, ids.get(step)!)
  events.sort((a, b) => a.t - b.t)
  for (const [index, event] of events.entries()) {
    event.seq = index + 1
    if (event.type === 'node_settled' && event.cause) event.cause = fullIds.get(event.cause) ?? event.cause
  }
  return { events, inferred }
}

function hasUnknownStatus({ attributes }: Span): boolean {
  const kind = attributes[DAGSCOPE_ATTRIBUTES.kind]
  return (kind === 'run' || kind === 'node') && !KNOWN_STATUSES.has(attributes[DAGSCOPE_ATTRIBUTES.status])
}

function getFinalStatus({ top, all, run }: TraceSteps): (typeof FINAL_RUN_STATUSES)[number] | undefined {
  if (run || top.some(({ isNative }) => isNative))
    return FINAL_RUN_STATUSES.find((ending) => ending === run?.span.attributes[DAGSCOPE_ATTRIBUTES.status])
  const hasFailed = ({ treeNode }: TraceStep): boolean => treeNode.span.error !== null
  const roots = top.filter(({ treeNode }) => !treeNode.span.parentId)
  return (roots.length > 0 ? roots : top).some(hasFailed) ? 'failed' : all.some(hasFailed) ? 'degraded' : 'done'
}
