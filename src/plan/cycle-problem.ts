import type { Vertex } from './graph.ts'
import { createProblem, type ProblemFix, type Problem } from './problem.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

export function createCycleProblem(cycle: readonly Vertex[]): Problem {
  const names = cycle.map((vertex) => vertex.name)
  const displayedNames = names.length > 30 ? [...names.slice(0, 15), '…', ...names.slice(-15)] : names
  const cycleText = [...displayedNames, names[0]].join(' → ')
  const first = cycle.find((vertex) => vertex.spec)!.spec!
  const race = cycle.find((vertex) => !vertex.spec)
  if (race) {
    const member = cycle.at(cycle.indexOf(race) - 1)!.spec!
    return createProblem(
      'bad_race',
      createProblemMessage('race.cycle', { id: member.id, race: race.name, cycle: cycleText }),
      member.location,
    )
  }
  const fixes: ProblemFix[] = [{ kind: 'drop_edge', from: names.at(-1)!, to: first.location.node! }]
  if (first.location.node === first.id) fixes.push({ kind: 'make_loop', cycle: names }, { kind: 'drop_all_edges' })
  const closingReference = first.references.find((reference) => reference.name === names.at(-1))
  return createProblem(
    'cycle',
    createProblemMessage('graph.cycle', { cycle: cycleText }),
    closingReference?.location ?? first.location,
    fixes,
  )
}
