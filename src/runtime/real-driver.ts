import type { CallRequest, CallReply } from '../core/scheduler/messages.ts'
import { freezeJson } from '../plan/values/freeze.ts'
import { askUser, type ValidatedAnswer } from './ask-user.ts'
import { CallContext, importNodes } from './call-context.ts'
import type { ReplyHandler, Driver } from './driver.ts'
import { invokeTool, createInvalidOutputFailure } from './invoke.ts'
import { toFailure } from './thrown.ts'
import type { Ask, Replanner, ReplanRequest, ToolDefinition } from './tool.ts'

export interface RunEnvironment {
  tools: ReadonlyMap<string, ToolDefinition>
  ask?: Ask | undefined
  replan?: Replanner | undefined
  /** Returns a reply to use instead of calling the tool, or undefined to call it. */
  getMockReply?: ((call: CallRequest) => CallReply | undefined) | undefined
}

/** Calls real tools on the wall clock, and aborts them through their `AbortSignal`. */
export class RealDriver implements Driver {
  /** Set at the first step, so that earlier loading and saving do not count as run time. */
  private origin: number | undefined

  constructor(
    private readonly runId: string,
    private readonly startAt: number,
    private readonly environment: RunEnvironment,
    private readonly deliver: ReplyHandler,
  ) {}

  advance(wall: number): number {
    this.origin ??= wall - this.startAt
    return Math.round((wall - this.origin) * 1000) / 1000
  }

  getWakeTime(wakeAt: number): number {
    return this.origin! + wakeAt
  }

  call(call: CallRequest): void {
    const mockReply = this.environment.getMockReply?.(call)
    if (mockReply) return this.deliver(mockReply)
    const context = new CallContext(call, this.runId, this.deliver)
    const handleError = (thrown: unknown): void =>
      this.end(call, isQuestion(call) ? { type: 'unanswered', call } : { type: 'error', call, ...toFailure(thrown) })
    call.handle = context
    try {
      Promise.resolve(this.executeCall(call, context)).then(
        (value) => this.end(call, createReply(call, value, context)),
        handleError,
      )
    } catch (thrown) {
      handleError(thrown)
    }
  }

  abort(call: CallRequest): void {
    detachContext(call)?.abort()
  }

  protected getTools(_call: CallRequest): ReadonlyMap<string, ToolDefinition> {
    return this.environment.tools
  }

  private end(call: CallRequest, reply: CallReply): void {
    const context = detachContext(call)
    context?.flush()
    if (context) this.deliver(reply)
  }

  private executeCall(call: CallRequest, context: CallContext): unknown {
    const { kind, node, tool: name, params } = call
    if (kind === 'approval' || kind === 'cut_off') return askUser(this.environment.ask, kind, node, context.signal)
    if (kind === 'replan') {
      if (!this.environment.replan) throw new Error('No planner is set up to replan.')
      return this.environment.replan(params as unknown as ReplanRequest, {
        signal: context.signal,
        report: context.report,
      })
    }
    return invokeTool(this.getTools(call), name, params, context.toToolContext())
  }
}

/** Clears `call.handle`, and returns the context that it held if the call was still in flight. */
function detachContext(call: CallRequest): CallContext | undefined {
  const context = call.handle as CallContext | undefined
  call.handle = undefined
  return context
}

export function isQuestion({ kind }: CallRequest): boolean {
  return kind === 'approval' || kind === 'cut_off'
}

function createReply(call: CallRequest, value: unknown, { added }: CallContext): CallReply {
  if (isQuestion(call))
    return value ? { type: 'answer', call, ...(value as ValidatedAnswer) } : { type: 'unanswered', call }
  try {
    return { type: 'result', call, output: call.kind === 'replan' ? importNodes(value) : freezeJson(value), added }
  } catch (error) {
    return { type: 'error', call, ...createInvalidOutputFailure(call.tool, error) }
  }
}
