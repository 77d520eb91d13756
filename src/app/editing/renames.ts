import { getChild, type JsonObject } from '../../plan/values/json.ts'
import { findUpstreamReads, type UpstreamRead } from '../../plan/expressions/upstream-reads.ts'
import { toIdList, mapChildren, collectNames, findDraftNode, getChildNodes, getParentId, type Draft } from './draft.ts'
import { findPathReads, replaceMentions, type MentionReplacement } from './mentions.ts'
import { rewriteOwnFields } from './rewrite-fields.ts'

/** Returns new names, looked up by the full node ids from before the rename. Undefined means no change. */
export interface RenameLookup {
  getNodeName?(nodeId: string): string | undefined
  getCaseName?(branchId: string, caseName: string): string | undefined
}

/**
 * Rewrites references after a rename, also through values keyed by node id: group outputs, aggregates and `$.previous`.
 */
export class RenameRewriter {
  private readonly namesByContainer = new Map<string, Set<string>>()

  constructor(
    private readonly draft: Draft,
    private readonly renames: RenameLookup,
  ) {}

  /**
   * Rewrites `container` and those of its descendants that contain `shortId`, which occurs in every affected reference.
   */
  rewriteContainer(shortId: string, container: JsonObject = this.draft, containerId = ''): JsonObject {
    const rewritten = mapChildren(container, (node) =>
      containsName(node, shortId) ? this.rewriteContainer(shortId, node, joinId(containerId, String(node.id))) : node,
    )
    const expression = (text: string, field: string): string =>
      this.rewriteExpression(text, containerId, field === 'output' ? containerId : getParentId(containerId))
    const script = (text: string): string =>
      replaceMentions(text, this.listReplacements(findUpstreamReads(text), containerId, getParentId(containerId)), true)
    const fields = { expression, reference: expression, script }
    const addedNode = (node: JsonObject): JsonObject => rewriteOwnFields(node, fields)
    return rewriteOwnFields(rewritten, { ...fields, addedNode })
  }

  /** Rewrites the expression `text` of the node `nodeId`, resolving names from the scope `scopeId` outwards. */
  rewriteExpression(text: string, nodeId: string, scopeId: string = getParentId(nodeId)): string {
    return replaceMentions(text, this.listReplacements(findPathReads(text), nodeId, scopeId), false)
  }

  private listReplacements(reads: readonly UpstreamRead[], nodeId: string, scopeId: string): MentionReplacement[] {
    return reads.flatMap(({ members, comparedWith }) => {
      const replacements: MentionReplacement[] = []
      const isMeta = members[0]?.name === 'meta'
      let currentId: string | undefined
      for (const mention of isMeta ? members.slice(1, 2) : members) {
        const isPrevious = currentId === undefined && mention.name === 'previous'
        if (currentId !== undefined) currentId = this.findMember(currentId, mention.name)
        else currentId = isPrevious ? this.findRepeat(nodeId) : this.findInScope(scopeId, mention.name)
        if (currentId === undefined) return replacements
        const name = isPrevious ? undefined : this.renames.getNodeName?.(currentId)
        if (name !== undefined) replacements.push({ mention, name })
      }
      for (const mention of isMeta || currentId === undefined ? [] : comparedWith) {
        const name = this.renames.getCaseName?.(currentId!, mention.name)
        if (name !== undefined) replacements.push({ mention, name })
      }
      return replacements
    })
  }

  private findChild(containerId: string, name: string): string | undefined {
    if (!this.namesByContainer.has(containerId))
      this.namesByContainer.set(containerId, collectNames(getChildNodes(findDraftNode(this.draft, containerId))))
    return this.namesByContainer.get(containerId)!.has(name) ? joinId(containerId, name) : undefined
  }

  private findInScope(scopeId: string, name: string): string | undefined {
    return this.findChild(scopeId, name) ?? (scopeId ? this.findInScope(getParentId(scopeId), name) : undefined)
  }

  private findRepeat(nodeId: string): string | undefined {
    if (nodeId === '') return undefined
    return findDraftNode(this.draft, nodeId)?.repeat ? nodeId : this.findRepeat(getParentId(nodeId))
  }

  /** Returns the id of the node whose output is the field `name` in the output of `ownerId`. */
  private findMember(ownerId: string, name: string): string | undefined {
    const owner = findDraftNode(this.draft, ownerId)
    if (owner?.type === 'group') return owner.output === undefined ? this.findChild(ownerId, name) : undefined
    if (owner?.type !== 'aggregate' || getChild(owner.params, 'mode') !== undefined) return undefined
    const isListed = [...toIdList(owner.depends_on), ...toIdList(owner.soft_depends_on)].includes(name)
    return isListed ? this.findInScope(getParentId(ownerId), name) : undefined
  }
}

export function joinId(containerId: string, name: string): string {
  return containerId ? `${containerId}/${name}` : name
}

/**
 * Returns whether `name` occurs in the JSON of `node`. This fast pre-check avoids rewriting unaffected nodes of a large
 * plan.
 */
export function containsName(node: JsonObject, name: string): boolean {
  return JSON.stringify(node).includes(JSON.stringify(name).slice(1, -1))
}
