import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete'
import { yamlLanguage } from '@codemirror/lang-yaml'
import type { EditorView } from '@codemirror/view'
import { nodeSchema, planSchema } from '../../../plan/schema.ts'
import { getChild, isList, isObject, type Json } from '../../../plan/values/json.ts'
import { completeReference, getCursorOffset } from '../../components/completions.ts'
import { findKnownTool, listKnownToolNames } from '../../state/tool-list.ts'
import type { Workspace } from '../../state/workspace.ts'
import * as z from 'zod'

const JSON_SCHEMAS = { plan: z.toJSONSchema(planSchema) as Json, node: z.toJSONSchema(nodeSchema) as Json }

/**
 * Returns the keys of the mappings that enclose the end of `textBefore`, outermost first. It uses indentation, because
 * incomplete text rarely parses.
 */
function listEnclosingKeys(textBefore: string): string[] {
  const lines = textBefore.split('\n')
  const line = lines.pop()!
  let indent = /^[ -]*/.exec(line)![0].length
  const keys: string[] = []
  for (const previousLine of lines.toReversed()) {
    const [, indentation, key] = /^([ -]*)([\w-]+):/.exec(previousLine) ?? []
    if (key === undefined || indentation!.length >= indent) continue
    keys.unshift(key)
    indent = indentation!.length
  }
  const openFlowKeys: (string | undefined)[] = []
  for (const [token, key] of line.matchAll(/(?:([\w-]+):\s*)?[{[]|[}\]]/g))
    if (/[}\]]/.test(token)) openFlowKeys.pop()
    else openFlowKeys.push(key)
  return [...keys, ...openFlowKeys.filter((key) => key !== undefined)]
}

function findSchema(workspace: Workspace, keys: readonly string[], tool: string | undefined): Json | undefined {
  return keys.reduce<Json | undefined>((schema, key) => {
    if (key === 'nodes') return JSON_SCHEMAS.node
    if (key === 'params' && schema === JSON_SCHEMAS.node) return findKnownTool(workspace, tool)?.params
    const propertySchema = getChild(getChild(schema, 'properties'), key) ?? getChild(schema, 'additionalProperties')
    return getChild(propertySchema, 'items') ?? propertySchema
  }, JSON_SCHEMAS.plan)
}

/**
 * Returns an extension that completes schema fields, enum values, tool names, node ids and references.
 * `getNodeIdAtOffset` returns the node that contains an offset.
 */
export function createCompletionExtension(
  workspace: Workspace,
  getNodeIdAtOffset: (offset: number) => string,
): ReturnType<typeof yamlLanguage.data.of> {
  const autocomplete = ({ state, pos, explicit }: CompletionContext): CompletionResult | null => {
    const { from: lineStart, text } = state.doc.lineAt(pos)
    const line = text.slice(0, pos - lineStart)
    const id = getNodeIdAtOffset(pos)
    const references = completeReference(workspace, line, text.slice(line.length), id)
    if (references) {
      const from = lineStart + references.from
      const options = references.options.map((option) => ({
        ...option,
        apply: (view: EditorView) =>
          view.dispatch({
            changes: { from, to: pos, insert: option.insert },
            selection: { anchor: from + getCursorOffset(option) },
          }),
      }))
      return { from, options, filter: false }
    }

    const word = /[\p{L}\p{N}_-]*$/u.exec(line)![0].replace(/^-+/, '')
    if (!word && !explicit) return null
    const linePrefix = line.slice(0, line.length - word.length)
    const keys = listEnclosingKeys(state.sliceDoc(0, pos - word.length))
    const { graph } = workspace.plan.state.checked
    const work = graph.getNode(id)?.spec?.work
    const schema = findSchema(workspace, keys, work?.kind === 'call' ? work.tool : undefined)
    const field = /([\w-]+): +$/.exec(linePrefix)?.[1]
    const createResult = (labels: readonly Json[], suffix = ''): CompletionResult => ({
      from: pos - word.length,
      options: labels.map((label) => ({ label: String(label), apply: `${label}${suffix}` })),
    })
    if ((field ?? keys.at(-1))?.endsWith('depends_on'))
      return createResult(graph.listNames().filter((name) => name !== id))
    if (field === 'tool') return createResult(listKnownToolNames(workspace))
    const choices = field === undefined ? undefined : getChild(getChild(getChild(schema, 'properties'), field), 'enum')
    if (isList(choices)) return createResult(choices)
    const fields = getChild(schema, 'properties')
    return /(^[ -]*|[{,]\s*)$/.test(linePrefix) && isObject(fields) ? createResult(Object.keys(fields), ': ') : null
  }
  return yamlLanguage.data.of({ autocomplete })
}
