import { findPin } from '../../core/log/pins.ts'
import { Race, type RunNode, type NodeOrRace } from '../../core/log/run-node.ts'
import type { Scope } from '../../core/log/scope.ts'
import { listTestPaths } from '../../plan/expressions/condition.ts'
import { isList, jsonEquals, type Json, type JsonObject } from '../../plan/values/json.ts'
import { BadInputError, type ParsedPath } from '../../plan/expressions/path.ts'
import type { NodeReference } from '../../plan/spec.ts'
import { fillTemplate, listTemplatePaths, type Template } from '../../plan/expressions/template.ts'
import type { SourceLog } from './fork-log.ts'

type NameReference = Pick<NodeReference, 'name' | 'path'>
/** Returns whether `reference`, resolved in `scope`, refers to a changed value. */
type ChangePredicate = (reference: NameReference, scope: Scope) => boolean

const toNameReference = (path: ParsedPath): NameReference => ({ name: path.name, path })

/** Determines which outcomes of the source run a fork cannot reuse. */
export class StalenessTracker {
  /** The nodes whose outcome may differ. A container in this set may still reuse some of its children. */
  private readonly changed = new Set<RunNode>()
  private readonly fullyStale = new Set<RunNode>()
  private readonly removed = new Set<RunNode>()
  private readonly reopened = new Set<Race>()
  private readonly lists = new Map<RunNode, Template>()
  private readonly added = new Map<string, RunNode | null>()
  private readonly workQueue: (() => void)[] = []

  constructor(
    readonly log: SourceLog,
    private readonly pins: JsonObject,
    readonly input: Json,
  ) {}

  willRun(node: RunNode): boolean {
    return this.changed.has(node) && !this.losesToReusedWinner(node)
  }

  /** Returns whether `node` has changed but loses a race whose winner is reused. */
  losesToReusedWinner(node: RunNode): boolean {
    return this.changed.has(node) && node.race !== null && !this.reopened.has(node.race)
  }

  /** Returns whether `node` will not exist in the fork. */
  isAbsent(node: RunNode): boolean {
    return this.removed.has(node) || this.hidesChildren(node.scope.container)
  }

  private hidesChildren(container: RunNode | null): boolean {
    return (
      container !== null &&
      (this.losesToReusedWinner(container) ||
        findPin(this.pins, container.id) !== undefined ||
        this.isAbsent(container))
    )
  }

  /** Returns a copy of the set of nodes marked as changed so far. */
  copyChanged(): Set<RunNode> {
    return new Set(this.changed)
  }

  listAddedIds(): string[] {
    return [...this.added].flatMap(([id, container]) => (this.hidesChildren(container) ? [] : id))
  }

  /**
   * Ensures that `node`, which the user selected, runs again. Also invalidates its enclosing races and any replan that
   * dropped it.
   */
  forceRerun(node: RunNode): void {
    this.markFullyStale(node)
    this.reopenEnclosingRaces(node)
    if (node.dropped) this.undoReplan(node)
  }

  reopenEnclosingRaces(node: RunNode | null): void {
    for (let next = node; next; next = next.scope.container) if (next.race) this.reopenRace(next.race)
  }

  undoReplan(node: RunNode): void {
    for (const failedNode of this.log.state.replansGranted)
      if (this.log.listNodesChangedBy(failedNode).includes(node)) this.forceRerun(failedNode)
  }

  markAdded(id: string, container: RunNode | null): void {
    this.added.set(id, container)
    if (container) this.markChanged(container)
  }

  markRemoved(node: RunNode): void {
    this.removed.add(node)
    this.markFullyStale(node)
  }

  /** Marks `node` and all nodes inside it to run again. */
  markFullyStale(node: RunNode): void {
    if (this.fullyStale.has(node)) return
    this.fullyStale.add(node)
    this.markChanged(node)
    for (const child of node.listChildren()) this.markFullyStale(child)
  }

  markChanged(node: RunNode): void {
    if (this.changed.has(node)) return
    this.changed.add(node)
    this.workQueue.push(() => this.propagateNodeChange(node))
  }

  reopenRace(race: Race): void {
    if (this.reopened.has(race)) return
    this.reopened.add(race)
    for (const member of race.members) {
      if (member.status === 'cancelled') this.markChanged(member)
      else if (member === race.winner && !member.scopes) this.markFullyStale(member)
      else if (member === race.winner)
        this.workQueue.push(() => this.changed.has(member) || this.markFullyStale(member))
    }
    this.workQueue.push(() => this.invalidateDependents(race, race.members[0]!.scope))
  }

  /** Propagates all marked changes to the nodes that they affect. */
  propagateChanges(): void {
    for (const next of this.workQueue) next()
  }

  private propagateNodeChange(node: RunNode): void {
    const { race, scope } = node
    const { container, index } = scope
    // Children that their container cancelled have no result to reuse.
    for (const child of node.listChildren())
      if (child.status === 'cancelled' && !child.cause && !child.dropped) this.markChanged(child)
    for (const changedNode of this.log.listNodesChangedBy(node)) this.markFullyStale(changedNode)
    if (race?.winner && race.winner !== node) return
    if (race) this.reopenRace(race)
    else this.invalidateDependents(node, scope)
    if (container) this.markChanged(container)
    const nextRound = container?.spec.work.kind === 'repeat' ? container.scopes![index! + 1] : undefined
    for (const laterNode of nextRound?.listNodes() ?? []) this.markFullyStale(laterNode)
  }

  private invalidateDependents(unit: NodeOrRace, { units }: Scope): void {
    for (const { to } of unit.vertex.outs) {
      const dependent = units[to.index]!
      if (!(dependent instanceof Race))
        this.invalidateReferences(dependent, ({ name }, scope) => scope.resolveName(name) === unit)
    }
  }

  /**
   * Marks `node`, which references a changed value. In an expanded container, marks only the children that reference
   * it.
   */
  invalidateReferences(node: RunNode, refersToChange: ChangePredicate): void {
    const { spec, scope } = node
    const isAffected = (reference: NameReference): boolean => refersToChange(reference, scope)
    if (this.fullyStale.has(node)) return
    const guards = [
      ...spec.references.filter(({ kind }) => kind === 'hard' || kind === 'soft'),
      ...(spec.condition ? listTestPaths(spec.condition.test).map(toNameReference) : []),
    ]
    if (!node.scopes || guards.some(isAffected)) return this.markFullyStale(node)
    this.markChanged(node)
    const list = spec.work.kind === 'for_each' ? (this.lists.get(node) ?? spec.work.items) : null
    if (list && listTemplatePaths(list).map(toNameReference).some(isAffected)) this.compareItems(node, list)
    for (const child of node.listChildren())
      if (child.spec.references.some((need) => this.isRelevantDependency(need) && refersToChange(need, child.scope)))
        this.invalidateReferences(child, refersToChange)
  }

  /**
   * Returns whether a dependency can affect the outcome. Only a simulation reads the references in `simulate`, and only
   * `input` is guaranteed to be available to them.
   */
  isRelevantDependency({ kind, name }: NodeReference): boolean {
    return kind !== 'peek' || (name === 'input' && this.log.state.header.mode === 'simulated')
  }

  /**
   * Invalidates only the items of `loop` that differ in the new `list`, or all of them if `list` cannot be resolved
   * before the fork runs.
   */
  compareItems(loop: RunNode, list: Template): void {
    this.lists.set(loop, list)
    this.markChanged(loop)
    const items = this.tryResolveItems(list, loop.scope)
    if (!isList(items)) return this.markFullyStale(loop)
    for (const [index, scope] of loop.scopes!.entries()) {
      if (index >= items.length) for (const node of scope.listNodes()) this.markRemoved(node)
      else if (!jsonEquals(items[index], scope.getVariable('item'))) this.markFullyStale(scope.body)
    }
    for (let index = loop.scopes!.length; index < items.length; index++) this.markAdded(`${loop.id}[${index}]`, loop)
  }

  private tryResolveItems(list: Template, scope: Scope): Json | undefined {
    const throwUnknownValue = (): never => {
      throw new BadInputError('The value is not known before the fork runs.')
    }
    const getValue = (name: string): Json => {
      const unit = scope.resolveName(name)
      if (!unit) return name === 'input' ? this.input : (scope.getVariable(name) ?? throwUnknownValue())
      if (unit instanceof Race) return this.reopened.has(unit) ? throwUnknownValue() : unit.output
      return findPin(this.pins, unit.id) ?? (this.changed.has(unit) ? throwUnknownValue() : unit.output)
    }
    try {
      return fillTemplate(list, { getValue, getMeta: throwUnknownValue })
    } catch (error) {
      if (error instanceof BadInputError) return undefined
      throw error
    }
  }
}
