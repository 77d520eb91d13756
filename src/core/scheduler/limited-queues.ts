import type { PlanSettings } from '../../plan/schema.ts'
import { parseRate } from '../../plan/values/duration.ts'
import { isObject, type Json } from '../../plan/values/json.ts'
import { CallQueue } from './call-queue.ts'

/** The queue of each tool or model in `settings.limits`. */
export class LimitedQueues {
  private readonly queuesByName = new Map<string, CallQueue>()

  /** `defaultModel` is the model of a `think` call whose params specify none. */
  constructor(
    settings: PlanSettings | undefined,
    private readonly defaultModel?: string,
  ) {
    for (const [name, { concurrency = Infinity, rate }] of Object.entries(settings?.limits ?? {}))
      this.queuesByName.set(name, new CallQueue(concurrency, rate === undefined ? null : parseRate(rate)))
  }

  get isEmpty(): boolean {
    return this.queuesByName.size === 0
  }

  listQueues(): CallQueue[] {
    return [...this.queuesByName.values()]
  }

  /** Returns the queue of the model in `params`, or else of `tool`, if it has limits. */
  findQueue(tool: string, params: Json): CallQueue | undefined {
    if (this.isEmpty) return undefined
    const model = tool === 'think' && isObject(params) ? (params.model ?? this.defaultModel) : undefined
    return this.queuesByName.get(model as string) ?? this.queuesByName.get(tool)
  }
}
