import { formatCaseCondition } from '../../plan/cases.ts'
import type { IdGenerator } from '../../plan/ids.ts'
import type { Notes } from '../foreign/translation.ts'
import { Box, crossing, cyclesIn, type Link } from './flow.ts'

const MOST_ROUNDS = 25
const DEEPEST = 10

/** Puts each cycle that a choice can leave into a group that repeats until that choice is made. Any other stays a fault. */
export function makeLoops(container: Box, ids: IdGenerator, notes: Notes, depth = 0): void {
  const loops = new Map<Box, Box>()
  for (const members of depth < DEEPEST ? cyclesIn(container) : []) {
    const inCycle = new Set<Box | undefined>(members)
    const isOutside = (end: Box): boolean => !inCycle.has(end.under(container))
    const exits = members.flatMap((box) => crossing(box, 'outs')).filter(({ to }) => isOutside(to))
    if (!exits.some(({ choice }) => choice !== undefined)) continue
    const entered = members.filter((box) => crossing(box, 'ins').some(({ from }) => isOutside(from)))
    const heads = entered.length ? entered : members.slice(0, 1)
    const loop = new Box(ids.generateId(`${heads[0]!.id}_loop`), null, heads[0]!.offset)
    for (const link of heads.flatMap((box) => crossing(box, 'ins'))) if (!isOutside(link.from)) link.repeats ??= loop
    loop.parent = container
    loop.adopt(members)
    for (const box of members) loops.set(box, loop)
    notes.recordChange(
      `A cycle was read as a group that repeats until a choice leads out of it, at most ${MOST_ROUNDS} times`,
    )
    if (exits.some(({ choice }) => choice === undefined))
      notes.recordChange('A plain link out of a cycle is taken once, after the last round')
  }
  container.children = [...new Set(container.children.map((box) => loops.get(box) ?? box))]
  for (const box of container.children) if (box.children.length) makeLoops(box, ids, notes, depth + 1)
}

/** A loop is a container that the chart did not draw. */
export function isLoop(box: Box): boolean {
  return box.fields === null && box.children.length > 0
}

export function repeatOf(loop: Box): { until: string; max: number } {
  const exits = crossing(loop, 'outs').filter(({ choice }) => choice !== undefined)
  return { until: anyOf(exits.map((link) => choiceTest(link, loop.parent!))), max: MOST_ROUNDS }
}

/**
 * Where a loop has several ways in, each round runs the one that was led to: from outside in the first round,
 * and from the round before after that.
 */
export function wayIn(head: Box, loop: Box): { soft_depends_on: string[]; condition: string } {
  const outer = loop.parent!
  const links = crossing(head, 'ins')
  const sources = new Set<string>()
  const first = links
    .filter(({ repeats }) => repeats !== loop)
    .map((link) => {
      const source = link.from.under(outer)
      if (!source || (!source.fields && !isLoop(source))) return '$.index == 0'
      sources.add(source.id)
      const led = link.choice === undefined ? `$.meta.${source.id}.status == 'done'` : choiceTest(link, outer)
      return `($.index == 0 && ${led})`
    })
  const later = links
    .filter(({ repeats }) => repeats === loop)
    .map(({ from, choice }) => {
      const path = `previous.${from.pathIn(loop)}`
      return choice === undefined ? `$.${path} != null` : formatCaseCondition(path, choice)
    })
  return { soft_depends_on: [...sources], condition: anyOf([...first, ...later]) }
}

export function choiceTest({ from, choice }: Link, container: Box): string {
  return formatCaseCondition(from.pathIn(container), choice!)
}

export function anyOf(tests: readonly string[]): string {
  return [...new Set(tests)].join(' || ')
}
