import type { RunHistory } from '../../core/log/history.ts'
import { Race, type RunNode, type NodeOrRace } from '../../core/log/run-node.ts'
import type { Scope } from '../../core/log/scope.ts'
import type { Json } from '../../plan/values/json.ts'
import { BadInputError, readPath, type ParsedPath, type ValueReader } from '../../plan/expressions/path.ts'
import { formatSuggestion, findClosestName } from '../../plan/values/suggestions.ts'
import { getCausalIndex } from '../causality/causal-index.ts'

/**
 * Resolves the names of `scope` as of the event `seq`. Throws for a value that is not available yet, instead of
 * returning null.
 */
export class HistoricalReader implements ValueReader {
  constructor(
    private readonly history: RunHistory,
    private readonly scope: Scope,
    private readonly seq: number,
  ) {}

  getValue(name: string): Json {
    const variable = this.scope.getVariable(name)
    if (variable !== undefined) return variable
    const unit = this.getByName(name, false)
    if (!this.isSettled(unit)) throw new BadInputError(`"${name}" has no value yet.`)
    return unit.output
  }

  getMeta(name: string): Json {
    const unit = this.getByName(name, true)
    const node = unit instanceof Race ? this.getRaceRepresentative(unit) : unit
    const { status, reason, error, note } = this.history.getNodeStateAt(node, this.seq)
    return { status, reason, error, note }
  }

  /** Returns the node that a path reads. For a race, returns its winner. */
  findSourceNode({ name, meta }: ParsedPath): RunNode | null {
    const unit = this.findByName(name, meta) ?? null
    return unit instanceof Race ? (this.isSettled(unit) ? unit.winner : null) : unit
  }

  tryReadPath(path: ParsedPath): Json | undefined {
    try {
      return readPath(path, this)
    } catch (error) {
      if (error instanceof BadInputError) return undefined
      throw error
    }
  }

  private isSettled(unit: NodeOrRace): boolean {
    return getCausalIndex(this.history.state).isSettledAt(unit, this.seq)
  }

  private getRaceRepresentative(race: Race): RunNode {
    return this.isSettled(race) ? race.getRepresentative() : race.members.find((member) => !this.isSettled(member))!
  }

  /**
   * Resolves `name`. If `meta` is true, a race member resolves to itself, not to its race. A child also resolves by its
   * full id.
   */
  private findByName(name: string, meta: boolean): NodeOrRace | undefined {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.container?.scope) {
      const unit = (meta ? scope.findNode(name) : undefined) ?? (scope.graph.find(name) && scope.resolveName(name))
      if (unit && this.existsAtSeq(unit)) return unit
    }
    const child = this.history.state.findNode(name)
    return child && this.existsAtSeq(child) ? child : undefined
  }

  private existsAtSeq(unit: NodeOrRace): boolean {
    return (unit instanceof Race ? unit.members[0]! : unit).addedAt <= this.seq
  }

  private getByName(name: string, meta: boolean): NodeOrRace {
    const unit = this.findByName(name, meta)
    if (unit) return unit
    const names = ['input', ...this.scope.graph.listNames(), ...this.history.state.root.graph.listNames()]
    const closestName = findClosestName(name, names)
    throw new BadInputError(
      `There is no "${name}" at this point.${formatSuggestion(closestName === name ? undefined : closestName)}`,
    )
  }
}
