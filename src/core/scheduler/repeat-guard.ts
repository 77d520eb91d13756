import { toPlanId } from '../../plan/ids.ts'
import { isObject, type Json } from '../../plan/values/json.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import { fillTemplate } from '../../plan/expressions/template.ts'
import { hashText } from './random.ts'
import type { RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import { mayHaveTakenEffect } from '../log/side-effects.ts'
import { tryResolveParams } from '../log/node-values.ts'

/**
 * Returns a hash of `tool` and `params` that ignores key order. A collision only causes an unnecessary confirmation.
 */
function hashCall(tool: string, params: Json): number {
  const sortKeys = (_key: string, value: Json): Json =>
    isObject(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value
  return hashText(JSON.stringify([tool, params], sortKeys))
}

/**
 * Returns the hashes of the calls that `node` has made: its attempts, with the plan's or overridden params, and its
 * fallback.
 */
export function hashCallsMade(node: RunNode): number[] {
  const { spec, paramsOverride, attempts, gaveUp } = node
  const { work, fallback } = spec
  const hashes: number[] = []
  if (work.kind === 'call' && (attempts > 0 || node.reused))
    for (const params of [tryResolveParams(node), paramsOverride]) if (params) hashes.push(hashCall(work.tool, params))
  try {
    if (gaveUp && fallback?.tool) hashes.push(hashCall(fallback.tool, fillTemplate(fallback.params, node.scope)))
  } catch (error) {
    if (!(error instanceof BadInputError)) throw error
  }
  return hashes
}

/** Returns the hash of the items of all `for_each` loops that enclose `node`, or undefined if there is no such loop. */
export function hashLoopItems(node: RunNode): number | undefined {
  const items: Json[] = []
  for (let current: RunNode | null = node; current; current = current.scope.container)
    if (current.scope.container?.spec.work.kind === 'for_each') items.push(current.scope.getVariable('item')!)
  return items.length > 0 ? hashCall('for_each', items) : undefined
}

/**
 * Returns whether the result chosen for reuse by `node` came from the call of a different loop item at the same index.
 */
export function isResultOfOtherItem({ sourceEffects }: RunState, node: RunNode): boolean {
  const effect = sourceEffects.get(node.id)
  const { work } = node.spec
  if (effect?.choice !== 'reuse' || effect.item === undefined || work.kind !== 'call') return false
  return hashLoopItems(node) !== effect.item && !effect.calls.includes(hashCall(work.tool, tryResolveParams(node)))
}

interface SideEffectIndex {
  /** Node ids by call hash, for the source run's side effects whose node is not in the fork. */
  removed: Map<number, string>
  /**
   * Node ids by plan id and call hash, for the calls that the user chose not to repeat. Their loop index may have
   * changed.
   */
  withheld: Map<string, string>
  /** Node ids by call hash, for the first `timeoutCount` nodes of `state.timedOut`. */
  fromTimeouts: Map<number, string>
  timeoutCount: number
}

const indexes = new WeakMap<RunState, SideEffectIndex>()

/**
 * Returns the id of the node whose side effect this non-idempotent call would repeat without the user's consent, if
 * any. It detects cases that are unknown before the run: in a fork, a call that has moved to another id (a renamed node
 * or a shifted list); in any run, a node that a replan or an agent adds to resend a call that timed out.
 */
export function findRepeatedCall(state: RunState, node: RunNode, tool: string, params: Json): string | undefined {
  const { sourceEffects, timedOut } = state
  if ((sourceEffects.size === 0 && timedOut.length === 0) || state.header.mode !== 'real') return undefined
  if (node.repeatOf !== null || node.isLastCallUnsafe || node.hadUnsafeCall) return undefined
  const effect = sourceEffects.get(node.id)
  if (effect?.choice === 'repeat' || effect?.choice === 'simulate') return undefined
  const { removed, withheld, fromTimeouts } = updateIndex(state)
  const isAdded = state.findAddingNode(node) !== undefined
  const isItem = node.scope.getVariable('item') !== undefined
  if (removed.size === 0 && !isAdded && !isItem) return effect?.node
  const hash = hashCall(tool, params)
  return (
    removed.get(hash) ??
    (isItem ? withheld.get(`${toPlanId(node.id)} ${hash}`) : undefined) ??
    (isAdded ? fromTimeouts.get(hash) : undefined) ??
    effect?.node
  )
}

function updateIndex(state: RunState): SideEffectIndex {
  const index = indexes.get(state) ?? createIndex(state)
  indexes.set(state, index)
  for (const node of state.timedOut.slice(index.timeoutCount))
    if (mayHaveTakenEffect(state, node)) for (const hash of hashCallsMade(node)) index.fromTimeouts.set(hash, node.id)
  index.timeoutCount = state.timedOut.length
  return index
}

function createIndex({ sourceEffects }: RunState): SideEffectIndex {
  const index: SideEffectIndex = { removed: new Map(), withheld: new Map(), fromTimeouts: new Map(), timeoutCount: 0 }
  for (const { node, calls, choice } of sourceEffects.values())
    for (const hash of calls) {
      if (choice === undefined) index.removed.set(hash, node)
      else if (choice === 'reuse' || choice === 'simulate') index.withheld.set(`${toPlanId(node)} ${hash}`, node)
    }
  return index
}
