import { evaluatesTrue } from '../../plan/expressions/condition.ts'
import { freezeJson, ValueError } from '../../plan/values/freeze.ts'
import { isList, describeType, type Json } from '../../plan/values/json.ts'
import { BadInputError, getBadInputMessage } from '../../plan/expressions/path.ts'
import type { NodeWork } from '../../plan/spec.ts'
import { fillTemplate } from '../../plan/expressions/template.ts'
import { Race, getRootCauseId, type RunNode, type NodeOrRace } from '../log/run-node.ts'
import type { Scope } from '../log/scope.ts'
import { freezeOutput } from '../log/node-values.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { NodeSettler } from './node-settler.ts'
import type { ResultHandler } from './result-handler.ts'
import type { TimerQueue } from './timer-queue.ts'
import type { WorkQueue } from './work-queue.ts'

/** Expands groups and loops, and computes their outcomes from their children. */
export class ContainerController {
  constructor(
    private readonly log: EventWriter,
    private readonly workQueue: WorkQueue,
    private readonly timers: TimerQueue,
    private readonly settler: NodeSettler,
    private readonly failures: FailureHandler,
    private readonly results: ResultHandler,
  ) {}

  /** Creates the children of the container `node`, or the next round if it is a `repeat`. */
  expandContainer(node: RunNode): void {
    const { work } = node.spec
    if (work.kind !== 'for_each') this.log.logNodeEvent(node, { type: 'expanded' })
    else
      this.log.logNodeEvent(node, { type: 'expanded', items: validateLoopItems(fillTemplate(work.items, node.scope)) })
    this.timers.scheduleTimer(node)
    this.workQueue.enqueue(node)
  }

  /** Completes, fails or repeats the container `node` after all its children have settled. */
  handleChildrenSettled(node: RunNode): void {
    const { work, onFailure } = node.spec
    const scopes = work.kind === 'repeat' ? node.scopes!.slice(-1) : node.scopes!
    const brokenChildren = scopes.flatMap((scope) => findBrokenChild(scope) ?? [])
    if (brokenChildren.length && !(work.kind === 'for_each' && onFailure === 'continue'))
      return this.failContainer(node, brokenChildren)
    try {
      if (work.kind === 'repeat') this.handleRoundEnd(node, work, scopes[0]!)
      else if (work.kind === 'group')
        this.results.handleSuccess(node, freezeOutput(resolveGroupOutput(work, scopes[0]!)))
      else this.results.handleSuccess(node, freezeOutput(scopes.map((scope) => scope.body.output)))
    } catch (error) {
      this.failures.handleFinalFailure(node, 'bad_input', getBadInputMessage(error))
    }
  }

  private failContainer(node: RunNode, brokenChildren: NodeOrRace[]): void {
    const [first] = brokenChildren as [NodeOrRace]
    const cause = getRootCauseId(first)
    const { error } = this.log.state.findNode(cause) ?? (first instanceof Race ? first.getRepresentative() : first)
    const countSuffix = brokenChildren.length > 1 ? ` and ${brokenChildren.length - 1} more` : ''
    this.failures.handleFinalFailure(
      node,
      'error',
      `"${cause}"${countSuffix} failed${error ? `: ${error}` : '.'}`,
      cause,
    )
  }

  private handleRoundEnd(node: RunNode, { until, max, failAtMax }: NodeWork & { kind: 'repeat' }, round: Scope): void {
    const { output } = round.body
    const isLastRound = round.index! + 1 >= max
    if (until ? evaluatesTrue(until, round) : isLastRound) this.results.handleSuccess(node, output)
    else if (!isLastRound) this.expandContainer(node)
    else if (failAtMax)
      this.failures.handleFinalFailure(node, 'max_rounds', `${until!.text} was still false after ${max} rounds.`)
    else this.settler.settleNode(node, { status: 'done', reason: 'max_rounds', output })
  }
}

function validateLoopItems(value: Json): readonly Json[] {
  if (!isList(value)) throw new BadInputError(`for_each expected a list, but got ${describeType(value)}.`)
  try {
    return freezeJson(value) as readonly Json[]
  } catch (error) {
    throw new BadInputError(`Invalid for_each list: ${(error as ValueError).message}.`)
  }
}

function findBrokenChild(scope: Scope): NodeOrRace | undefined {
  if (scope.index === null) return scope.findBrokenSink()
  if (scope.body.edge === 'broken') return scope.body
  return scope.units.length > 1 ? scope.findBrokenSink() : undefined
}

function resolveGroupOutput({ output, agent }: NodeWork & { kind: 'group' }, scope: Scope): Json {
  if (agent) return scope.units.at(-1)!.output
  if (output) return fillTemplate(output, scope)
  const names = scope
    .listNodes()
    .filter((child) => !child.dropped)
    .map((child) => child.vertex.name)
  return Object.fromEntries(names.map((name) => [name, scope.getValue(name)]))
}
