import { createInterface } from 'node:readline/promises'
import { describeWithheldCall } from '../../../core/log/outcome-description.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { parseJsonText } from '../../../formats/shared/json-text.ts'
import { toText } from '../../../plan/expressions/template.ts'
import { getChild, type Json } from '../../../plan/values/json.ts'
import { createQuestion } from '../../../runtime/ask-user.ts'
import type { Answer, Ask, Question } from '../../../runtime/tool.ts'
import { printWarning, quoteShellArg, sanitizeText } from './output.ts'
import type { ProgressDisplay } from './progress-display.ts'

function formatQuestion({ kind, node, params, repeatOf }: Question): string {
  if (kind === 'approval') return `"${node}" needs approval: ${toText(getChild(params, 'message') ?? 'Continue?')}`
  return repeatOf === undefined
    ? `"${node}" was interrupted during a call, which may have taken effect. Repeat it?`
    : `"${node}" needs a decision. ${describeWithheldCall(node, repeatOf).message} Send it?`
}

export function formatPendingQuestions({ nodes }: RunState): string {
  const lines = nodes.flatMap((node) => {
    const { phase } = node
    if (phase !== 'approval' && phase !== 'cut_off') return []
    const id = quoteShellArg(node.id)
    const flags =
      phase === 'approval'
        ? `--approve ${id} or --reject ${id}`
        : `--retry ${id} or --fail ${id}, or --succeed ${id}=JSON with its output`
    return `${formatQuestion(createQuestion(phase, node))}\n  Answer with ${flags}`
  })
  return lines.join('\n')
}

const ANSWER_HINTS = {
  approval: 'y/n, then an optional note',
  cut_off: 'y: send it, n: mark it as failed, s JSON: mark it as succeeded with this output',
}

/** Parses `line` as an answer to a question of this `kind`. Returns undefined if it is invalid. */
function parseAnswer(line: string, kind?: Question['kind']): Answer | undefined {
  const [, yes, no, succeeded, argument] = /^\s*(?:(y|yes)|(n|no)|(s))\b[\s,]*(.*)$/i.exec(line) ?? []
  if (yes ?? no) return { yes: yes !== undefined, note: argument }
  try {
    if (succeeded && kind === 'cut_off') return { output: parseJsonText(argument!).value as Json }
  } catch (error) {
    printWarning(`The output: ${(error as Error).message}`)
  }
  return undefined
}

let promptQueue: Promise<unknown> = Promise.resolve()
/** The progress display, which is hidden while a prompt is open. */
let activeProgress: ProgressDisplay | undefined

/** Calls `ask` after all earlier prompts have settled, so that only one prompt is open at a time. */
export function enqueuePrompt<T>(ask: () => Promise<T>): Promise<T> {
  const answer = promptQueue.then(ask)
  promptQueue = answer.catch(() => {})
  return answer
}

/** Returns an `Ask` callback that answers from `decisions`, and otherwise prompts on the terminal. */
export function createQuestionHandler(decisions: ReadonlyMap<string, Answer>, progressDisplay: ProgressDisplay): Ask {
  activeProgress = progressDisplay
  return (question, { signal }) => {
    const decision = decisions.get(`${question.kind} ${question.node}`)
    if (decision || !isInteractiveTerminal()) return decision
    return enqueuePrompt(() => promptForAnswer(formatQuestion(question), signal, question.kind))
  }
}

export function isInteractiveTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY
}

export async function promptForConfirmation(
  question: string,
  signal: AbortSignal = new AbortController().signal,
): Promise<boolean> {
  return (await promptForAnswer(question, signal))?.yes === true
}

async function promptForAnswer(
  question: string,
  signal: AbortSignal,
  kind?: Question['kind'],
): Promise<Answer | undefined> {
  const answers = kind ? ANSWER_HINTS[kind] : 'y/n'
  signal.throwIfAborted()
  activeProgress?.hide()
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  terminal.on('SIGINT', () => process.emit('SIGINT') || terminal.close())
  const closed = new Promise<undefined>((resolve) => terminal.once('close', () => resolve(undefined)))
  try {
    for (;;) {
      const line = await Promise.race([
        terminal.question(`${sanitizeText(question)} [${answers}] `, { signal }),
        closed,
      ])
      if (line === undefined) return void process.stderr.write('\n')
      const answer = parseAnswer(line, kind)
      if (answer) return answer
    }
  } finally {
    terminal.close()
    if (!signal.aborted) activeProgress?.show()
  }
}
