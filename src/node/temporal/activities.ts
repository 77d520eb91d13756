import { Context } from '@temporalio/activity'
import { LIMITS } from '../../plan/values/limits.ts'
import { importNodes } from '../../runtime/call-context.ts'
import { createSchedulerEnvironment, type ResumeOptions } from '../../runtime/run.ts'
import { toToolDefinitions, type Replanner, type ToolDefinition } from '../../runtime/tool.ts'
import type { RemoteCall, RemoteCallMessage } from '../../runtime/remote/remote-call.ts'
import { serveCall } from '../../tools/remote/serve-call.ts'
import { getPayloadSizeError } from './limits.ts'
import { describeWorkerTools } from './worker-capabilities.ts'
import type { Activities, WorkerCapabilities } from './protocol.ts'

/** An activity receives its cancellation in a heartbeat response, so this is also the latency of an abort. */
export const HEARTBEAT_INTERVAL_MS = 1000

export type ActivityDependencies = Pick<ResumeOptions, 'tools' | 'replan' | 'defaultModel'>

export function createActivities(
  dependencies: ActivityDependencies,
  workerSettings: Pick<WorkerCapabilities, 'hasStore' | 'heartbeatTimeoutMs'>,
): Activities {
  const { defaultModel } = dependencies
  const tools = toToolDefinitions(dependencies.tools)
  const planner = createReplanTool(dependencies.replan)
  const environment = createSchedulerEnvironment(tools, defaultModel)
  return {
    offer: async () => ({ tools: describeWorkerTools(tools), defaultModel, ...workerSettings }),
    isIdempotent: async (tool, params) => environment.isIdempotent(tool, params),
    async call({ replan, unreferenced, ...call }, upstream) {
      const unreferencedValues = Object.fromEntries(unreferenced.map((name) => [name, upstream[name]!]))
      const messages = await callWithHeartbeat(replan ? new Map([[call.tool, planner]]) : tools, {
        ...call,
        upstream,
        unreferenced: unreferencedValues,
      })
      return trimToPayloadLimit(call.tool, messages, workerSettings.hasStore)
    },
  }
}

function createReplanTool(replan: Replanner | undefined): ToolDefinition {
  return {
    unavailable: replan ? undefined : 'No planner is configured for replanning.',
    run: async (request, context) => importNodes(await replan!(request, context)),
  }
}

async function callWithHeartbeat(
  tools: ReadonlyMap<string, ToolDefinition>,
  call: RemoteCall,
): Promise<RemoteCallMessage[]> {
  const activity = Context.current()
  const messages: RemoteCallMessage[] = []
  let text = ''
  const collectMessage = (message: RemoteCallMessage): void => {
    if (!('text' in message)) messages.push(message)
    else if (text.length < LIMITS.output) text += message.text
  }
  const heartbeatTimer = setInterval(() => activity.heartbeat(), HEARTBEAT_INTERVAL_MS)
  try {
    // An aborted call returns no result, even if its tool ignores the signal.
    await Promise.race([activity.cancelled, serveCall(tools, call, activity.cancellationSignal, collectMessage)])
  } finally {
    clearInterval(heartbeatTimer)
  }
  return [...(text ? [{ text }] : []), ...messages]
}

/**
 * Drops streamed text and report bodies if `messages` exceed the payload limit. Returns an error message if they still
 * exceed it.
 */
function trimToPayloadLimit(tool: string, messages: RemoteCallMessage[], hasStore: boolean): RemoteCallMessage[] {
  if (!getPayloadSizeError('', messages, hasStore)) return messages
  const trimmedMessages = messages.flatMap((message): RemoteCallMessage[] => {
    if ('report' in message) return [{ report: { ...message.report, request: undefined, reply: undefined } }]
    return 'text' in message ? [] : [message]
  })
  const error = getPayloadSizeError(`The output of "${tool}"`, trimmedMessages, hasStore)
  return error
    ? [...trimmedMessages.filter((message) => 'report' in message), { error, permanent: true }]
    : trimmedMessages
}
