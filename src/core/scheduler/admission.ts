import { getBadInputMessage } from '../../plan/expressions/path.ts'
import type { NodeOutcome } from '../log/events.ts'
import type { NodeOrRace, RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import type { Scope } from '../log/scope.ts'
import type { DeferredWork } from './deferred-work.ts'
import type { NodeSettler } from './node-settler.ts'
import type { NodeStarter } from './node-starter.ts'
import type { OutcomeReplayer } from './outcome-replayer.ts'
import type { QueueController } from './queue-controller.ts'
import type { NodeRecovery } from './recovery.ts'
import type { ReplanQueue } from './replan-queue.ts'
import type { ReplayQueue } from './replay-queue.ts'
import { createUpstreamFailedOutcome, findBrokenDependency, findSkipOutcome } from './skip-rules.ts'
import type { WaveGates } from './waves.ts'

/** Decides whether each node waits for its dependencies, is skipped, reuses an outcome or runs. */
export class AdmissionController {
  /** The number of nodes, from the start of `state.nodes`, that have been admitted. */
  private admittedCount = 0

  constructor(
    private readonly state: RunState,
    private readonly deferred: DeferredWork,
    private readonly waves: WaveGates | null,
    private readonly queues: QueueController,
    private readonly replayQueue: ReplayQueue | null,
    private readonly replans: ReplanQueue,
    private readonly settler: NodeSettler,
    private readonly nodeStarter: NodeStarter,
    private readonly replayer: OutcomeReplayer | null,
    private readonly recovery: NodeRecovery,
  ) {}

  get hasNewNodes(): boolean {
    return this.admittedCount < this.state.nodes.length
  }

  admitNewNodes(): void {
    const nodes = this.state.nodes.slice(this.admittedCount)
    this.admittedCount = this.state.nodes.length
    this.trackNodes(nodes)
    for (const node of nodes) if (!this.state.abortedBy) this.admitNode(node)
  }

  /**
   * A log may end between an event and the cancellations or failure that it causes. Applies those first, as an
   * uninterrupted run would.
   */
  finishInterruptedStep(): void {
    const nodes = this.state.nodes.slice()
    this.trackNodes(nodes)
    for (const node of nodes) this.settler.cancelIfObsolete(node)
    for (const node of nodes) if (node.phase === 'failing' || node.intervention) this.admitNode(node)
  }

  /** Re-evaluates `nodes`, which belong to a replanned scope. */
  readmitNodes(nodes: readonly RunNode[]): void {
    for (const node of nodes) this.settler.cancelIfObsolete(node)
    this.waves?.trackNodes(nodes)
    this.admittedCount = Math.min(this.admittedCount, nodes[0]!.ordinal)
  }

  admitNode(node: RunNode): void {
    if (node.settled || node.decided) return
    if (node.phase !== null) return this.admitResumedNode(node)
    if (this.replans.isBlockedByReplan(node)) return
    const brokenDependency = findBrokenDependency(node)
    if (brokenDependency) this.skipNode(node, brokenDependency)
    else if (node.openEdges === 0) this.evaluateReadyNode(node)
  }

  /** Re-evaluates the dependents of `unit`, which has settled in `scope`. */
  notifyDependents(unit: NodeOrRace, scope: Scope): void {
    for (const link of unit.vertex.outs) {
      if (this.state.abortedBy) return
      const node = scope.units[link.to.index] as RunNode
      if (node.decided || node.settled || this.replans.isBlockedByReplan(node)) continue
      if (unit.edge === 'broken' && link.hard) this.skipNode(node, unit)
      else if (node.openEdges === 0) this.evaluateReadyNode(node)
    }
  }

  /** Starts the nodes whose wave has opened. */
  openWaves(): void {
    for (const node of this.waves!.releaseNodes())
      if (!node.settled && !this.state.abortedBy) this.nodeStarter.requestStartAfterDelay(node)
  }

  private trackNodes(nodes: readonly RunNode[]): void {
    this.replans.refreshBlockedNodes()
    this.waves?.trackNodes(nodes)
  }

  private admitResumedNode(node: RunNode): void {
    node.markDecided()
    const evaluatesParams = node.phase === 'queue' || node.phase === 'approval'
    if (evaluatesParams && this.deferred.isOverBudget) this.deferred.deferTask({ type: 'recovery', node })
    else this.recovery.recoverNode(node)
  }

  private skipNode(node: RunNode, brokenDependency: NodeOrRace): void {
    if (!this.replayQueue?.tryDeferSkip(node))
      this.settler.settleNode(node, createUpstreamFailedOutcome(brokenDependency))
  }

  private evaluateReadyNode(node: RunNode): void {
    if (this.deferred.isOverBudget) return this.deferred.deferTask({ type: 'admission', node })
    let skip: NodeOutcome | null
    try {
      skip = findSkipOutcome(node)
    } catch (error) {
      skip = { status: 'failed', reason: 'bad_input', error: getBadInputMessage(error) }
    }
    if (skip?.reason === 'upstream_failed' && this.replayQueue?.tryDeferSkip(node)) return
    node.markDecided()
    if (this.replayer?.tryReuseOutcome(node, skip)) return
    if (skip) this.settler.settleNode(node, skip)
    else if (this.waves) this.queues.enqueueForWave(node)
    else this.nodeStarter.requestStartAfterDelay(node)
  }
}
