import { applyPinChange } from '../../core/log/pins.ts'
import type { Breakpoint } from '../../core/scheduler/breakpoints.ts'
import { acceptsEarlierTurns } from '../../plan/earlier-turns.ts'
import { parseCondition } from '../../plan/expressions/condition.ts'
import { toPlanId } from '../../plan/ids.ts'
import { jsonEquals, type Json } from '../../plan/values/json.ts'
import type { StoredDebugSettings } from '../../project/records.ts'
import { findDraftNode, setAtPath, type Draft } from '../editing/draft.ts'
import { createIdMapper, createRenameUpdater } from '../editing/moved-ids.ts'
import { Store } from './store.ts'
import { translateError } from '../ui/i18n/translate.ts'

/** Which part of the debug settings a change in this tab affects. */
type DebugChange = 'breakpoints' | 'pins' | 'other'

export function getConditionError(when: string | undefined): string | undefined {
  try {
    return void (when && parseCondition(when))
  } catch (error) {
    return translateError(error)
  }
}

/** Returns the default run input: `draft.input`, with `earlierTurns` added if the plan accepts them. */
export function getDefaultInput(draft: Draft, earlierTurns: Json | undefined): Json | undefined {
  return earlierTurns && acceptsEarlierTurns(draft)
    ? setAtPath(draft, ['input', 'earlier'], earlierTurns).input
    : draft.input
}

/**
 * A plan's breakpoints, pins, saved inputs and earlier turns. They are stored separately from the plan, so exports do
 * not include them.
 */
export class DebugSettings extends Store<StoredDebugSettings> {
  readonly #changeListeners: ((change: DebugChange) => void)[] = []

  constructor(planId: string) {
    super({ planId, breakpoints: [], pins: {}, inputs: [] })
  }

  /** Calls `listener` after each change that is made in this tab, and not after `receive`. */
  onLocalChange(listener: (change: DebugChange) => void): void {
    this.#changeListeners.push(listener)
  }

  /** Adopts `settings` from the store or from another tab, if they belong to this plan. */
  receive(settings: StoredDebugSettings | undefined): void {
    if (settings?.planId === this.state.planId) this.setState(settings)
  }

  /** An unparsable `when` is omitted, so that its breakpoint stops unconditionally instead of being missed. */
  getActiveBreakpoints(): Breakpoint[] {
    return this.state.breakpoints.map(({ node, on, when }) =>
      when && !getConditionError(when) ? { node, on, when } : { node, on },
    )
  }

  toggleBreakpoint(node: string, on: Breakpoint['on']): void {
    const { breakpoints } = this.state
    const others = breakpoints.filter((breakpoint) => breakpoint.node !== node || breakpoint.on !== on)
    const when = breakpoints.find((breakpoint) => breakpoint.node === node)?.when
    const isRemoved = others.length < breakpoints.length
    this.#update('breakpoints', { breakpoints: isRemoved ? others : [...others, { node, on, when }] })
  }

  clearBreakpoints(node: string): void {
    this.#update('breakpoints', { breakpoints: this.state.breakpoints.filter((other) => other.node !== node) })
  }

  setBreakCondition(node: string, when: string): void {
    const breakpoints = this.state.breakpoints.map((other) => (other.node === node ? { ...other, when } : other))
    this.#update('breakpoints', { breakpoints })
  }

  /** Pins `output` on `node`, or removes the pin if `output` is undefined. */
  setPin(node: string, output: Json | undefined): void {
    const { pins, unpinnedAt } = this.state
    this.#update('pins', {
      pins: applyPinChange(pins, node, output) ?? {},
      ...(output === undefined && { unpinnedAt: { ...unpinnedAt, [node]: new Date().toISOString() } }),
    })
  }

  setEarlierTurns(earlierTurns: Json): void {
    this.#update('other', { earlierTurns })
  }

  setSavedInputs(inputs: Json[]): void {
    this.#update('other', { inputs })
  }

  setPlanId(planId: string): void {
    this.#update('other', { planId })
  }

  /**
   * Updates breakpoints and pins after nodes are renamed or moved. Those of a deleted node are retained for undo, but
   * never apply to a node that a canvas edit adds with the same id.
   */
  followEdit(before: Draft, after: Draft, isCanvasEdit: boolean): void {
    const { state } = this
    if (state.breakpoints.length + Object.keys(state.pins).length === 0) return
    const mapNodeId = createIdMapper(before, after)
    const isStale = (id: string): boolean =>
      isCanvasEdit && !findDraftNode(before, toPlanId(id)) && findDraftNode(after, toPlanId(id)) !== undefined
    const { updateCondition, updateOutput } = createRenameUpdater(before, after)
    const breakpoints = state.breakpoints
      .filter(({ node }) => !isStale(node))
      .map((breakpoint) => ({
        ...breakpoint,
        node: mapNodeId(breakpoint.node),
        ...(breakpoint.when && { when: updateCondition(breakpoint.node, breakpoint.when) }),
      }))
    const pins = Object.fromEntries(
      Object.entries(state.pins).flatMap(([id, output]) =>
        isStale(id) ? [] : [[mapNodeId(id), updateOutput(id, output)]],
      ),
    )
    const isSame = JSON.stringify(breakpoints) === JSON.stringify(state.breakpoints) && jsonEquals(pins, state.pins)
    if (!isSame) this.#update('breakpoints', { breakpoints, pins })
  }

  #update(change: DebugChange, fields: Partial<StoredDebugSettings>): void {
    this.setState(fields)
    for (const listener of this.#changeListeners) listener(change)
  }
}
