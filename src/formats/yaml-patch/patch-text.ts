import { freezeJson, ValueError } from '../../plan/values/freeze.ts'
import { getChild, isList, jsonEquals, type Json, type JsonObject, type JsonKey } from '../../plan/values/json.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import { importPlan } from '../../plan/import-plan.ts'
import { findField } from '../shared/parsed-text.ts'
import { readPlan, writePlan } from '../plan/plan-file.ts'
import { restoreLineEndings } from './line-endings.ts'
import { parseSyntaxTree, type SyntaxEntry, type SyntaxTree } from './syntax-tree.ts'
import { YamlEmitter } from './yaml-emitter.ts'
import { normalizePlanValue, applyPlanToSource } from './preserve-aliases.ts'
import { DocumentRewriter } from './document-rewriter.ts'

/**
 * Edits `text` so that it parses to `plan`, preserving the unchanged source. If that fails, serializes `plan` from
 * scratch.
 */
export function patchPlanText(text: string, plan: JsonObject): string {
  const [bom, body] = splitByteOrderMark(text)
  if (body.replace(/^[ \t]*#.*/gm, '').trim() === '') return text.trimEnd().replace(/.$/, '$&\n') + writePlan(plan)
  const patched = tryPatchText(body, plan)
  const isEquivalent = patched !== undefined && jsonEquals(readPlan(patched).draft, normalizePlanValue(plan))
  return isEquivalent ? bom + restoreLineEndings(body, patched) : writePlan(plan)
}

function splitByteOrderMark(text: string): [byteOrderMark: string, body: string] {
  return text.startsWith('\uFEFF') ? ['\uFEFF', text.slice(1)] : ['', text]
}

function tryPatchText(text: string, plan: JsonObject): string | undefined {
  try {
    const syntaxTree = parseSyntaxTree(text)
    if (!syntaxTree) return undefined
    const sourceValue = freezeJson(syntaxTree.root.value, LIMITS.jsonPlan)
    const targetValue = applyPlanToSource(sourceValue, plan)
    if (jsonEquals(sourceValue, targetValue)) return text
    const emitter = new YamlEmitter(text, syntaxTree)
    return isList(sourceValue) && !isList(targetValue)
      ? tryPatchText(wrapInNodesField(emitter, syntaxTree), plan)
      : new DocumentRewriter(emitter, syntaxTree.root).rewriteDocument(targetValue)
  } catch (error) {
    // The text exceeds the size or depth limit of a plan.
    if (error instanceof ValueError || error instanceof RangeError) return undefined
    throw error
  }
}

/** Wraps a top-level list in a `nodes` field, because a list cannot have fields such as `layout` or `name`. */
function wrapInNodesField(emitter: YamlEmitter, { root }: SyntaxTree): string {
  const { text, eol, indentUnit: step } = emitter
  const start = emitter.getLineStart(root.from)
  if (root.block) return `${text.slice(0, start)}nodes:${eol}${text.slice(start)}`
  const list = emitter.indentLines(text.slice(root.from, root.to), step)
  return `${text.slice(0, root.from)}{${eol}${step}${emitter.formatScalar('nodes')}: ${list}${eol}}${text.slice(root.to)}`
}

/** Returns the source range of each node by its full id. A group's range includes its children. */
export function getNodeRanges(text: string): Map<string, [from: number, to: number]> {
  const ranges = new Map<string, [number, number]>()
  const [bom, body] = splitByteOrderMark(text)
  const root = readPlan(text).draft ? parseSyntaxTree(body)?.root : undefined
  if (!root) return ranges
  const { draft, getSourcePath } = importPlan(root.value)
  const findChildEntry = (outer: SyntaxEntry | undefined, key: JsonKey): SyntaxEntry | undefined =>
    outer &&
    (typeof key === 'number'
      ? outer.valueNode.entries[key]
      : findField(key, outer.valueNode.entries, (entry) => entry.key))
  const visitContainer = (container: Json, path: JsonKey[], prefix: string): void => {
    const nodes = getChild(container, 'nodes')
    for (const [index, node] of (isList(nodes) ? nodes : []).entries()) {
      const id = getChild(node, 'id')
      const name = prefix + (typeof id === 'string' ? id : `#${index + 1}`)
      const nodePath = [...path, 'nodes', index]
      const entry = getSourcePath(nodePath).reduce(findChildEntry, { key: '', from: 0, keyEnd: 0, valueNode: root })
      if (entry && !ranges.has(name)) ranges.set(name, [bom.length + entry.from, bom.length + entry.valueNode.to])
      visitContainer(node, nodePath, `${name}/`)
    }
  }
  visitContainer(draft, [], '')
  return ranges
}
