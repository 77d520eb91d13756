import type { Race, RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import type { AdmissionController } from './admission.ts'
import type { ContainerController } from './containers.ts'
import type { DeferredWork } from './deferred-work.ts'
import type { NodeSettler } from './node-settler.ts'
import type { OutcomeReplayer } from './outcome-replayer.ts'
import type { ReplanController } from './replan-controller.ts'
import type { ReplanQueue } from './replan-queue.ts'
import type { ReplayQueue } from './replay-queue.ts'
import type { WaveGates } from './waves.ts'
import type { WorkQueue } from './work-queue.ts'

/** Propagates the results of settled nodes to their dependents and containers. */
export class ResultPropagator {
  /** True until the first propagation after the resume of a non-empty log. */
  private isResuming: boolean
  private readonly propagatedRaces = new Set<Race>()

  constructor(
    private readonly state: RunState,
    private readonly workQueue: WorkQueue,
    private readonly deferred: DeferredWork,
    private readonly waves: WaveGates | null,
    private readonly replayQueue: ReplayQueue | null,
    private readonly replans: ReplanQueue,
    private readonly settler: NodeSettler,
    private readonly containers: ContainerController,
    private readonly replayer: OutcomeReplayer | null,
    private readonly admission: AdmissionController,
    private readonly replanner: ReplanController,
  ) {
    this.isResuming = state.events.length > 0
  }

  /** Admits new nodes, drains the work queue, opens waves and replays a fork's outcomes, until none of those remain. */
  propagateResults(): void {
    const { state, workQueue, admission } = this
    if (this.isResuming) this.finishInterruptedStep()
    for (;;) {
      if (state.stopped || state.abortedBy) {
        this.deferred.clear()
        this.settler.cancelAll()
        break
      }
      if (admission.hasNewNodes) admission.admitNewNodes()
      else if (!workQueue.isEmpty) this.processNode(workQueue.dequeue())
      else if (this.waves?.hasChanges) admission.openWaves()
      else if (!this.replayQueue || !this.replayNextTask(this.replayQueue)) break
    }
    workQueue.clear()
  }

  private finishInterruptedStep(): void {
    this.isResuming = false
    // Containers complete in the order in which their children settled, which determines the cause of an abort.
    const { events, time } = this.state
    for (const event of events.slice(events.findLastIndex(({ t }) => t < time) + 1))
      if (event.type === 'node_settled') this.workQueue.enqueue(this.state.findNode(event.node)!)
    this.admission.finishInterruptedStep()
  }

  private processNode(node: RunNode): void {
    if (!node.settled) return this.completeIfChildrenSettled(node)
    const { race, scope } = node
    if (race === null) this.admission.notifyDependents(node, scope)
    else if (race.edge !== null && !this.propagatedRaces.has(race)) {
      this.propagatedRaces.add(race)
      this.admission.notifyDependents(race, scope)
    }
    if (scope.container && !this.state.abortedBy) this.completeIfChildrenSettled(scope.container)
  }

  private completeIfChildrenSettled(container: RunNode): void {
    if (container.phase !== 'children' || container.unsettledChildren > 0 || this.replans.blocksContainer(container))
      return
    if (this.deferred.isOverBudget) this.deferred.deferTask({ type: 'completion', node: container })
    else if (!this.replayer?.replayExpansion(container)) this.containers.handleChildrenSettled(container)
  }

  /** Runs the earliest task in `replayQueue`. Returns false if none can run. */
  private replayNextTask(replayQueue: ReplayQueue): boolean {
    const task = replayQueue.dequeueTask()
    if (!task) return false
    if (task.type === 'outcome') this.replayer!.replayOutcome(task.node, task.record)
    else if (task.type === 'replan') this.replanner.finishReplan(task.node, task.reply)
    else this.admission.admitNode(task.node)
    return true
  }
}
