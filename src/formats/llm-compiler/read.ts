import type { JsonObject } from '../../plan/values/json.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { parseCallArguments } from './call-arguments.ts'
import { readNumberedSteps, type NumberedStep } from '../translation/numbered-steps.ts'
import type { ImportNotes, ReferenceSyntax } from '../translation/plan-translation.ts'
import { createImporterMessage } from '../translation/importer-messages.ts'

/** Reads steps of the form `1. tool(arguments)`, where `$1` references a step's output and `join()` ends the plan. */
export function readLlmCompiler(text: string): ImportEntry[] {
  return readNumberedSteps(text, {
    opening: /^[ \t]*(\d+)\.[ \t]+([\p{L}_][\p{L}\p{N}_.-]*)\(/gmu,
    closingBracket: ')',
    reason: /^Thought\s*:\s*(.*)/,
    stepCandidate: /^\d+\.(\s|$)/,
    example: '1. search("what to look for")',
    createNodes: convertStepsToNodes,
  })
}

function convertStepsToNodes(steps: readonly NumberedStep[], notes: ImportNotes): JsonObject[] {
  const earlierIds = new Set<string>()
  // As in LLMCompiler, "$500" in a string is a currency amount unless step 500 precedes it.
  const references: ReferenceSyntax = {
    pattern: /\$\{(\d+)\}|\$(\d+)((?:[.,]\d+)?)/g,
    getPath({ 0: matchedText, 1: braced, 2: bare, 3: decimals, input }) {
      if (braced || (!decimals && (earlierIds.has(bare!) || matchedText === input))) return braced ?? bare
      notes.recordChange(createImporterMessage('importer.referenceKeptAsText', { reference: matchedText }))
      return undefined
    },
  }
  return steps.map(({ number, tool, input, reason }) => {
    const node = { id: String(number), ...(reason && { name: reason }) }
    const joinDependencies = tool === 'join' ? [...earlierIds] : undefined
    const params = notes.convertReferences(parseCallArguments(input), references) as JsonObject
    earlierIds.add(node.id)
    if (Object.hasOwn(params, 'arg1')) notes.recordChange(createImporterMessage('importer.positionalArgument'))
    if (!joinDependencies) return { ...node, tool, ...(input && { params }) }
    notes.recordChange(createImporterMessage('importer.joinAsAggregate'))
    if (input) notes.recordChange(createImporterMessage('importer.joinArgumentsOmitted'))
    return { ...node, type: 'aggregate', join: 'all', depends_on: joinDependencies }
  })
}
