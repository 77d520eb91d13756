import { evaluatesTrue, parseCondition, type Condition } from '../../plan/expressions/condition.ts'
import { toPlanId } from '../../plan/ids.ts'
import type { Json } from '../../plan/values/json.ts'
import { BadInputError, getBadInputMessage, type ValueReader } from '../../plan/expressions/path.ts'
import { isLoop } from '../../plan/spec.ts'
import { BREAKPOINT_TRIGGERS, type BreakpointHit, type BreakpointTrigger } from '../log/events.ts'
import type { RunNode } from '../log/run-node.ts'

export interface Breakpoint {
  /** A full node id, or a plan id, which matches every item or round of a loop. */
  node: string
  on: BreakpointTrigger
  /** A condition evaluated in the node's scope. With `on: 'result'`, the node's own id refers to that result. */
  when?: string
}

/** A user's intervention on a node that is suspended at a breakpoint. */
export type Act =
  | { kind: 'params'; params: Json }
  | { kind: 'output'; output: Json }
  | { kind: 'skip' }
  | { kind: 'fail'; error?: string }
  | { kind: 'retry' }

/** Returns the ids by which a breakpoint matches `node`. A loop's id matches its iterations, not the loop itself. */
export function listBreakpointIds(node: RunNode): string[] {
  const { id, scope } = node
  if (isLoop(node.spec)) return []
  const isRound = scope.index !== null && scope.body === node
  return [...new Set([id, toPlanId(id), ...(isRound ? [scope.container!.id] : [])])]
}

export class BreakpointSet {
  private readonly byNode = new Map<string, { on: BreakpointTrigger; when: Condition | null }[]>()

  /** Throws a `TypeError` if a breakpoint is malformed or its `when` cannot be parsed. */
  constructor(breakpoints: readonly Breakpoint[]) {
    for (const { node, on, when } of breakpoints) {
      if (typeof node !== 'string' || !BREAKPOINT_TRIGGERS.includes(on))
        throw new TypeError(
          `A breakpoint requires "node" to be a string and "on" to be one of ${BREAKPOINT_TRIGGERS.join(', ')}.`,
        )
      try {
        const parsed = { on, when: when?.trim() ? parseCondition(when) : null }
        this.byNode.set(node, [...(this.byNode.get(node) ?? []), parsed])
      } catch (error) {
        throw new TypeError(`Invalid "when" in the breakpoint on "${node}". Cannot parse ${(error as Error).message}.`)
      }
    }
  }

  get isEmpty(): boolean {
    return this.byNode.size === 0
  }

  /** Returns the hit to log, or null if no breakpoint matches `node` at `hold.at`. */
  findHit(node: RunNode, hold: BreakpointHit): BreakpointHit | null {
    const candidates = listBreakpointIds(node).flatMap((name) => this.byNode.get(name) ?? [])
    try {
      return candidates.some(
        ({ on, when }) => on === hold.at && (!when || evaluatesTrue(when, createConditionReader(node, hold))),
      )
        ? hold
        : null
    } catch (error) {
      return { ...hold, when_error: getBadInputMessage(error) }
    }
  }
}

function createConditionReader(
  { scope, spec }: RunNode,
  { at, output = null, reason, error }: BreakpointHit,
): ValueReader {
  const validateName = (name: string): string => {
    if (scope.resolveName(name) || scope.getVariable(name) !== undefined) return name
    throw new BadInputError(`"${name}" is not in scope.`)
  }
  const status = { before: 'pending', result: 'done', failure: 'failed' }[at]
  return {
    getValue: (name) => (name === spec.id ? output : scope.getValue(validateName(name))),
    getMeta: (name) =>
      name === spec.id
        ? { status, reason: reason ?? null, error: error ?? null, note: null }
        : scope.getMeta(validateName(name)),
  }
}
