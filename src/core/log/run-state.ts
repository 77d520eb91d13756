import type { CompiledPlan } from '../../plan/check.ts'
import type { JsonObject } from '../../plan/values/json.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import { formatSuggestion, findClosestName } from '../../plan/values/suggestions.ts'
import type {
  NodeEvent,
  PauseReason,
  ReusedOutcome,
  RunEvent,
  RunHeader,
  RunStatus,
  SourceEffect,
  Tokens,
} from './events.ts'
import { addNodes, applyReplan } from './graph-updates.ts'
import { NodeRegistry } from './node-registry.ts'
import { PauseTracker } from './pauses.ts'
import { applyPinChange } from './pins.ts'
import type { RunNode } from './run-node.ts'
import { Scope } from './scope.ts'
import { listSourceEffects } from './side-effects.ts'
import { addTokens, NO_TOKENS } from './tokens.ts'

const DEFAULT_MAX_REPLANS = 2

/** The state of a run, folded from its events. The scheduler changes a run only by applying events to this class. */
export class RunState {
  readonly events: RunEvent[] = []
  private readonly registry = new NodeRegistry()
  readonly nodes: readonly RunNode[] = this.registry.nodes
  readonly root: Scope
  status: RunStatus = 'running'
  pausedFor: PauseReason | null = null
  readonly pauses: PauseTracker = new PauseTracker()
  /** `header.pins` with each `run_pin_changed` event applied. */
  pins: JsonObject | undefined
  stopped = false
  abortedBy: RunNode | null = null
  degraded = false
  /** The sum of the tokens that all calls have reported. */
  tokens: Tokens = NO_TOKENS
  /** The failed nodes that were granted a replan within `max_replans`, in order of failure. */
  readonly replansGranted: Set<RunNode> = new Set()
  /** In a fork, the outcomes reused from the source run, by node id. */
  readonly reused: ReadonlyMap<string, ReusedOutcome> | null
  /** In a fork, the side effects of its ancestor runs, by node id. */
  readonly sourceEffects: ReadonlyMap<string, SourceEffect>
  /** The nodes that failed with a timeout, in order of failure. */
  readonly timedOut: RunNode[] = []

  constructor(
    readonly header: RunHeader,
    readonly compiled: CompiledPlan,
  ) {
    this.pins = header.pins
    this.reused = header.fork ? new Map(header.fork.reused.map((record) => [record.node, record])) : null
    this.sourceEffects = new Map(header.fork && listSourceEffects(header.fork).map((effect) => [effect.node, effect]))
    this.root = new Scope(compiled.graph, null, null, 'input', header.input)
    this.registry.populateScope(this.root, 0)
  }

  get unsettledCount(): number {
    return this.registry.unsettledCount
  }

  get time(): number {
    return this.events.at(-1)?.t ?? 0
  }

  get tokensSpent(): number {
    return this.tokens.input + this.tokens.output
  }

  get ended(): boolean {
    return this.status !== 'running' && this.status !== 'paused'
  }

  findNode(id: string): RunNode | undefined {
    return this.root.findNode(id) ?? this.registry.findNode(id)
  }

  /**
   * Returns the node whose result or replan added the given node. Returns undefined for the plan's nodes and a
   * container's children.
   */
  findAddingNode({ addedAt }: RunNode): RunNode | undefined {
    const event = this.events[addedAt - 1]
    return event && event.type !== 'expanded' ? this.findNode(event.node!) : undefined
  }

  /** Throws if the run was imported from a trace, which lacks the data needed to repeat its calls. */
  assertNotImported(): void {
    if (this.header.imported)
      throw new BadInputError(
        'This run was imported from a trace, so it can be replayed but not resumed, forked or run again.',
      )
  }

  /** Returns the node with `id`. Throws, suggesting the closest id, if there is none. */
  getNode(id: string): RunNode {
    const node = this.findNode(id)
    if (node) return node
    const closestId = findClosestName(
      id,
      this.nodes.map((other) => other.id),
    )
    throw new BadInputError(`The run has no node "${id}".${formatSuggestion(closestId)}`)
  }

  /** Applies `event`. Throws, leaving the state unchanged, if `event` is invalid in the current state. */
  applyEvent(event: RunEvent): void {
    if (event.node !== undefined) return this.applyNodeEvent(this.getNode(event.node), event)
    this.events.push(event)
    if (event.type === 'run_pin_changed') return void (this.pins = applyPinChange(this.pins, event.id, event.output))
    this.pausedFor = event.type === 'run_paused' ? event.reason : null
    this.status = event.type === 'run_ended' ? event.status : this.pausedFor ? 'paused' : 'running'
    this.pauses.recordStatus(this.status === 'paused', event.seq, event.t)
    this.stopped ||= event.type === 'run_stopped'
  }

  applyNodeEvent(node: RunNode, event: NodeEvent): void {
    const { type } = event
    const isReplanEvent =
      type === 'call_reported'
        ? node.replan === 'asked'
        : type === 'replan_started' || type === 'replan_failed' || type === 'replanned'
    if (node.settled !== isReplanEvent)
      throw new BadInputError(`"${node.id}" has ${node.settled ? 'already' : 'not'} settled.`)
    if (type === 'node_acted' && !node.hold && node.phase !== 'cut_off')
      throw new BadInputError(`"${node.id}" is neither held nor cut off.`)
    if (type === 'expanded') this.registry.expandContainer(node, event.items, event.seq)
    else if (type === 'replanned') applyReplan(this.registry, this.header.plan, node, event)
    else if (type === 'node_settled' && event.added)
      addNodes(this.registry, this.header.plan, node, event.added, event.seq)
    node.apply(event)
    if (type === 'node_settled') this.recordSettlement(node, event.aborts)
    else if (type === 'call_reported' && event.tokens) this.tokens = addTokens(this.tokens, event.tokens)
    this.events.push(event)
  }

  private recordSettlement(node: RunNode, aborts = false): void {
    this.registry.recordSettlement(node)
    if (node.status === 'failed' && node.reason === 'timeout') this.timedOut.push(node)
    if (node.status === 'failed' && (aborts || node.spec.onFailure === 'abort')) this.abortedBy ??= node
    if (node.status === 'failed' && node.spec.onFailure === 'replan') this.grantReplan(node)
    if (node.status === 'failed' || node.reason === 'fallback' || node.reason === 'max_rounds') this.degraded = true
  }

  private grantReplan(node: RunNode): void {
    const maxReplans = this.header.plan.settings?.max_replans ?? DEFAULT_MAX_REPLANS
    if (node.reused ? this.reused?.get(node.id)?.replan : this.replansGranted.size < maxReplans)
      this.replansGranted.add(node)
  }
}
