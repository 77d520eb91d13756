import type { SourceEffect } from '../../core/log/events.ts'
import { hashCallsMade, hashLoopItems } from '../../core/scheduler/repeat-guard.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { mayHaveTakenEffect } from '../../core/log/side-effects.ts'
import { getOwn } from '../../plan/values/json.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import { formatTruncatedList } from '../../plan/values/suggestions.ts'

const SIDE_EFFECT_CHOICES = ['reuse', 'simulate', 'repeat'] as const

/** By node id, how to handle each call that would repeat a side effect. */
export type SideEffectChoices = Record<string, (typeof SIDE_EFFECT_CHOICES)[number]>

export interface RepeatedCalls {
  /** The ids of the calls that would run again although they may have had a side effect. Each requires a choice. */
  repeats: string[]
  /** The subset of `repeats` that failed, were cancelled or were cut off, and so have no result to reuse. */
  noResult: string[]
  /**
   * The subset of `repeats` whose definition, input or loop item was edited. Reusing one means that the edit is never
   * sent.
   */
  edited: string[]
}

/** Throws unless `choices` has exactly one valid choice for each id in `calls.repeats`, and no other entries. */
export function validateChoices(source: RunState, calls: RepeatedCalls, choices: SideEffectChoices): void {
  const [repeats, noResult] = [new Set(calls.repeats), new Set(calls.noResult)]
  for (const [id, choice] of Object.entries(choices)) {
    if (!SIDE_EFFECT_CHOICES.includes(choice))
      throw new BadInputError(`The choice for "${id}" must be one of ${SIDE_EFFECT_CHOICES.join(', ')}.`)
    if (!repeats.has(source.getNode(id).id)) {
      const hint = repeats.size > 0 ? ` It repeats ${formatTruncatedList(calls.repeats)}.` : ''
      throw new BadInputError(
        `"${id}" is not a side effect that this fork repeats, so there is nothing to choose.${hint}`,
      )
    }
    if (choice === 'reuse' && noResult.has(id))
      throw new BadInputError(`"${id}" has no result to reuse. Simulate it, repeat it or pin its output.`)
  }
  const undecided = calls.repeats.filter((id) => !getOwn(choices, id))
  if (undecided.length)
    throw new BadInputError(
      `The fork would repeat ${formatTruncatedList(undecided)}. Choose for each: ${SIDE_EFFECT_CHOICES.join(', ')}.`,
    )
}

/** Returns every side effect of `source` and of its ancestor runs, each with the fork's choice for it. */
export function listEffects(
  source: RunState,
  keptIds: ReadonlySet<string>,
  choices: SideEffectChoices,
): SourceEffect[] {
  const effects = new Map(source.sourceEffects)
  for (const node of source.nodes) {
    if (!mayHaveTakenEffect(source, node)) continue
    const inherited = effects.get(node.id)
    const calls = [...new Set([...(inherited?.calls ?? []), ...hashCallsMade(node)])]
    // A node without a result of its own keeps the item hash of the inherited result.
    const item = inherited && node.status !== 'done' ? inherited.item : hashLoopItems(node)
    effects.set(node.id, { node: node.id, calls, item })
  }
  return Array.from(effects.values(), ({ node, calls, item }) => {
    const choice = getOwn(choices, node) ?? (keptIds.has(node) ? 'keep' : undefined)
    return { node, calls, ...(item !== undefined && { item }), ...(choice && { choice }) }
  })
}
