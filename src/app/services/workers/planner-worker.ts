import { listModels, requestModelReply } from '../../../models/client.ts'
import type { ModelSettings } from '../../../models/settings.ts'
import type { JsonObject } from '../../../plan/values/json.ts'
import { runPlanner, type Planned } from '../../../planner/planner.ts'
import type { PlanMode, PlannerOptions, PlannerStep } from '../../../planner/request.ts'
import { importNodes } from '../../../runtime/call-context.ts'
import { createRunEnvironment, type WorkerConfig } from './worker-config.ts'
import type { Message } from '../../../plan/messages/message.ts'
import { convertErrorToMessage } from '../../../plan/messages/translatable-error.ts'
import { createModelMessage } from '../../../models/model-messages.ts'

export type PlanRequest = Pick<PlannerOptions, 'mode' | 'history' | 'current'> & { prompt: string }
export type PlannedDraft = Pick<
  Planned<Message>,
  'changes' | 'mode' | 'madeBy' | 'steps' | 'leftOut' | 'diff' | 'tokens' | 'input'
> & {
  draft: JsonObject
}
export type PlanningUpdate =
  { mode: PlanMode } | { step: PlannerStep<Message> } | { nodes: JsonObject[] } | { characters: number }

/** Long enough for a local server to load the model first. */
const MODEL_TEST_TIMEOUT_MS = 120_000

export class PlannerWorker {
  private abortController: AbortController | undefined

  /** Returns an error as a message, because a thrown one loses its key on the way out of the worker. */
  async plan(
    { prompt, ...request }: PlanRequest,
    config: WorkerConfig,
    onUpdate: (update: PlanningUpdate) => void,
  ): Promise<PlannedDraft | { error: Message }> {
    const { signal } = (this.abortController = new AbortController())
    let characters = 0
    try {
      const { draft, changes, mode, madeBy, steps, leftOut, diff, tokens, input } = await runPlanner(prompt, {
        ...request,
        ...createRunEnvironment(config),
        signal,
        onText: (text) => onUpdate({ characters: (characters += text.length) }),
        onMode: (chosen) => onUpdate({ mode: chosen }),
        onStep: (step) => onUpdate({ step }),
        onNodes: (nodes) => onUpdate({ nodes: normalizeNodes(nodes) }),
      })
      return { draft: draft!, changes, mode, madeBy, steps, leftOut, diff, tokens, input }
    } catch (error) {
      return { error: convertErrorToMessage(error) }
    }
  }

  cancel(): void {
    this.abortController?.abort()
  }

  /** Lists the server's models, and sends a minimal request to `model` to measure its latency. */
  async testModel(model: ModelSettings): Promise<{ names: string[]; ms?: number; error?: Message }> {
    const signal = AbortSignal.timeout(MODEL_TEST_TIMEOUT_MS)
    const names = await listModels(model, signal).catch(() => [])
    const startTime = performance.now()
    try {
      await requestModelReply(model, { messages: [{ role: 'user', content: 'Say OK.' }], maxLength: 20, signal })
      return { names, ms: Math.round(performance.now() - startTime) }
    } catch (error) {
      return { names, error: signal.aborted ? createModelMessage('model.testTimeout') : convertErrorToMessage(error) }
    }
  }
}

function normalizeNodes(nodes: JsonObject[]): JsonObject[] {
  try {
    return importNodes(nodes) as JsonObject[]
  } catch {
    // The complete reply is validated when the stream ends.
    return []
  }
}
