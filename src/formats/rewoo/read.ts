import type { JsonObject } from '../../plan/values/json.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { readNumberedSteps, type NumberedStep } from '../translation/numbered-steps.ts'
import type { ImportNotes, ReferenceSyntax } from '../translation/plan-translation.ts'
import { createImporterMessage } from '../translation/importer-messages.ts'

const REFERENCE_SYNTAX: ReferenceSyntax = { pattern: /#E(\d+)/g, getPath: ([, number]) => `E${Number(number)}` }

/** Reads steps of the form `Plan: rationale`, followed by `#E1 = Tool[input]`. */
export function readRewoo(text: string): ImportEntry[] {
  return readNumberedSteps(text, {
    opening: /#E(\d+)\s*=\s*([^\s[][^\r\n[]{0,100})\[/g,
    closingBracket: ']',
    reason: /^Plan(?: ?\d+)?\s*:\s*(.*)/,
    stepCandidate: /^#E\d*\s*(=|$)/,
    example: '#E1 = Search[what to look for]',
    createNodes: (steps, notes) => steps.map((step) => convertStepToNode(step, notes)),
  })
}

function convertStepToNode({ number, tool, input, reason }: NumberedStep, notes: ImportNotes): JsonObject {
  const text = notes.convertReferences(input, REFERENCE_SYNTAX)
  const isThinkNode = tool === 'LLM'
  notes.recordChange(createImporterMessage(isThinkNode ? 'importer.llmAsThink' : 'importer.textAsInput'))
  return {
    id: `E${number}`,
    ...(reason && { name: reason }),
    ...(isThinkNode ? { type: 'think', params: { prompt: text } } : { tool, params: { input: text } }),
  }
}
