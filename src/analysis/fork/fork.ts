import type { ReusedOutcome } from '../../core/log/events.ts'
import { createStateWithHeader } from '../../runtime/new-run.ts'
import { validatePins, findPin } from '../../core/log/pins.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { mayHaveTakenEffect } from '../../core/log/side-effects.ts'
import type { CompiledPlan } from '../../plan/check.ts'
import { toPlanId } from '../../plan/ids.ts'
import { jsonEquals, getOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import { mergeEditedInput, markEdits } from './fork-edits.ts'
import { listEffects, validateChoices, type SideEffectChoices, type RepeatedCalls } from './fork-effects.ts'
import { SourceLog } from './fork-log.ts'
import { StalenessTracker } from './fork-staleness.ts'

export interface ForkRequest {
  /** The plan to run. Defaults to the source run's plan. */
  plan?: CompiledPlan | undefined
  from?: string | undefined
  /** If true, `from` implies the choice to repeat that node's side effect, so it is excluded from `repeats`. */
  repeatFrom?: boolean | undefined
  /** The `seq` of the last source event that the fork includes. */
  at?: number | undefined
  /** Pins to add to those of the source run. */
  pins?: Record<string, Json> | undefined
  choices?: SideEffectChoices | undefined
}

export interface ForkPreview extends RepeatedCalls {
  /** The ids of the nodes that run again or are new, except those that `choices` reuses. */
  rerun: string[]
  /** The number of reused results. */
  reused: number
}

export interface ForkDraft extends ForkPreview {
  log: SourceLog
  records: ReusedOutcome[]
  input: Json
  pins: JsonObject
}

/** Returns what a fork would rerun, reuse and repeat. Throws if `request` is invalid for `source`. */
export function previewFork(source: RunState, request: ForkRequest): ForkPreview {
  const draft = draftFork(source, request)
  const { repeats, noResult, edited } = draft
  const reusedIds = new Set(repeats.filter((id) => getOwn(request.choices, id) === 'reuse'))
  const rerun = draft.rerun.filter((id) => !reusedIds.has(id))
  return { rerun, reused: draft.reused + reusedIds.size, repeats, noResult, edited }
}

/**
 * Returns a run with no events whose header contains all reused outcomes. Throws if a repeated side effect has no
 * choice.
 */
export function createForkState(source: RunState, request: ForkRequest): RunState {
  const { from, at, choices = {} } = request
  const draft = draftFork(source, request)
  const { log, records, input, pins, repeats } = draft
  validateChoices(source, draft, choices)
  const listIdsByChoice = (choice: string): string[] => repeats.filter((id) => choices[id] === choice)
  const keptIds = new Set([...records.map(({ node }) => node), ...Object.keys(pins)])
  const effects = listEffects(source, keptIds, { ...(request.repeatFrom && from && { [from]: 'repeat' }), ...choices })
  const { id: parent, mode, seed } = source.header
  const reused = [...records, ...listIdsByChoice('reuse').map((id) => log.findResult(source.findNode(id)!)!)]
  return createStateWithHeader(request.plan ?? source.compiled, {
    mode,
    seed,
    input,
    pins,
    fork: {
      parent,
      ...(from !== undefined && { from }),
      ...(at !== undefined && { at }),
      reused,
      simulated: listIdsByChoice('simulate'),
      ...(effects.length > 0 && { effects }),
    },
  })
}

/** Returns the fork preview together with the fork's input, pins and reuse records. */
export function draftFork(source: RunState, request: ForkRequest): ForkDraft {
  source.assertNotImported()
  const { plan = source.compiled, at = source.events.length } = request
  if (!Number.isInteger(at) || at < 0 || at > source.events.length)
    throw new BadInputError(`The run has ${source.events.length} events, so it cannot be forked at event ${at}.`)
  const from = request.from === undefined ? undefined : source.getNode(request.from)
  const pins = mergeForkPins(source, plan, from, request.pins)
  const input = mergeEditedInput(source.header, plan.plan)
  const log = new SourceLog(source)
  const stale = new StalenessTracker(log, pins, input)

  markEdits(stale, source, plan)
  const editedNodes = stale.copyChanged()
  for (const node of source.nodes) {
    if (hasPinnedAncestor(node)) continue
    if (!jsonEquals(findPin(pins, node.id), findAppliedPin(source, node))) stale.forceRerun(node)
    else if (!log.isFinished(node, at)) stale.markFullyStale(node)
  }
  if (from) stale.forceRerun(from)
  stale.propagateChanges()
  if (from && stale.isAbsent(from))
    throw new BadInputError(
      `The plan is incompatible with the run: it has no node "${from.id}" to fork from, or that node's container is pinned.`,
    )

  const nodes = source.nodes.filter((node) => !stale.isAbsent(node))
  const rerunNodes = nodes.filter((node) => stale.willRun(node) && findPin(pins, node.id) === undefined)
  const records = nodes.flatMap((node) =>
    stale.willRun(node) ? [] : (log.createReuseRecord(node, stale.losesToReusedWinner(node)) ?? []),
  )
  const isChosenByFrom = (node: RunNode): boolean =>
    node === from && !!request.repeatFrom && !getOwn(request.choices, node.id)
  const repeats = rerunNodes.filter((node) => mayHaveTakenEffect(source, node) && !isChosenByFrom(node))
  return {
    log,
    records,
    input,
    pins,
    rerun: [...rerunNodes.map(({ id }) => id), ...stale.listAddedIds()],
    reused: records.filter(({ status }) => status !== 'cancelled').length,
    repeats: repeats.map(({ id }) => id),
    noResult: repeats.filter((node) => !log.findResult(node)).map(({ id }) => id),
    edited: repeats.filter((node) => editedNodes.has(node)).map(({ id }) => id),
  }
}

/**
 * Merges `requestedPins` with the pins of `source`, which are inherited so that a pinned call is never made. The pin on
 * `from` is removed.
 */
function mergeForkPins(
  source: RunState,
  plan: CompiledPlan,
  from: RunNode | undefined,
  requestedPins: JsonObject = {},
): JsonObject {
  const added = source.nodes.filter((node) => source.findAddingNode(node))
  const unpinnedIds = from ? [from.id, toPlanId(from.id)] : []
  const removedAfterUse = source.nodes
    .filter((node) => node.pinned && findPin(source.pins, node.id) === undefined)
    .map(({ id, output }) => [id, output] as const)
  const inheritedPins = [...Object.entries(source.pins ?? {}), ...removedAfterUse].filter(
    ([id]) => !unpinnedIds.includes(id),
  )
  const validatedPins = Object.entries(
    validatePins(
      requestedPins,
      plan.graph,
      added.map(({ id }) => id),
    ),
  )
  return Object.fromEntries([...inheritedPins, ...validatedPins])
}

/**
 * Returns the pin that `node` settled with, or would have used if it had started. A pin set after its call had no
 * effect.
 */
function findAppliedPin(source: RunState, node: RunNode): Json | undefined {
  if (node.pinned) return node.output
  return node.startedAt === null ? findPin(source.pins, node.id) : undefined
}

/** Returns whether an enclosing container of the node was pinned after it had expanded. */
function hasPinnedAncestor({ scope: { container } }: RunNode): boolean {
  return container !== null && (container.pinned || hasPinnedAncestor(container))
}
