import { sampleUniform, type RandomStream } from '../core/scheduler/random.ts'
import type { CallRequest, CallReply } from '../core/scheduler/messages.ts'
import { getCallOwner, type RunNode } from '../core/log/run-node.ts'
import type { RunState } from '../core/log/run-state.ts'
import { freezeOutput } from '../core/log/node-values.ts'
import { parseDurationMs, roundMs, type Duration } from '../plan/values/duration.ts'
import type { Json } from '../plan/values/json.ts'
import { getBadInputMessage } from '../plan/expressions/path.ts'
import type { Latency, Simulate } from '../plan/schema.ts'
import { fillTemplate, parseTemplate, type Template } from '../plan/expressions/template.ts'
import { importNodes } from './call-context.ts'
import { getMockOutputProvider, type MockOutputProvider } from './mock-output.ts'

const DEFAULT_LATENCY: Latency = { min: '800ms', max: '1200ms' }
/** The z-score of the 99th percentile of a normal distribution. */
const Z_99 = 2.3263478740408408
const STREAM_CHUNK_COUNT = 8
const EMPTY_SIMULATE_CONFIG: Simulate = {}

type Attempt = Pick<CallRequest, 'kind' | 'node' | 'attempt'>

export interface ScheduledReply {
  after: number
  reply: CallReply
}

/** Returns the `simulate` fields for a call. For a loop's child, its entry in `rounds` overrides them. */
export function getSimulateConfig({ kind, node: caller }: Attempt): Simulate {
  const node = kind === 'attempt' ? getCallOwner(caller) : caller
  const { fallback, source } = node.spec
  if (kind === 'fallback') return (fallback?.tool && fallback.simulate) || EMPTY_SIMULATE_CONFIG
  const round =
    node.scope.index !== null && node.scope.body === node ? source.simulate?.rounds?.[node.scope.index] : undefined
  return round ? { ...source.simulate, ...round } : (source.simulate ?? EMPTY_SIMULATE_CONFIG)
}

/** Computes the outcome and latency of each simulated call. */
export class Simulation {
  /** The end time of each node's latest outage. */
  private readonly outages = new Map<RunNode, number>()
  private readonly durationCache = new Map<Duration, number>()
  private readonly getMockOutput: MockOutputProvider

  constructor(private readonly state: RunState) {
    this.getMockOutput = getMockOutputProvider(state.compiled)
    // Restores the outages that began before the run was resumed.
    for (const event of state.events) {
      if (event.type !== 'attempt_started') continue
      const node = state.findNode(event.node)!
      const call = { kind: 'attempt', node, attempt: event.attempt } as const
      const hasEnded = event.attempt < node.attempts || (node.phase !== 'call' && !node.repeats)
      if (hasEnded) this.sampleFailure(call, getSimulateConfig(call), event.t)
    }
  }

  /** Returns an immediate result for `call`, ignoring simulated latency and failures. */
  createMockReply(call: CallRequest): CallReply {
    const script = getSimulateConfig(call)
    const reply = this.createResult(call, script.output, script)
    return reply.type === 'result' ? { ...reply, madeUp: true } : reply
  }

  play(call: CallRequest): ScheduledReply[] {
    const script = getSimulateConfig(call)
    if (call.kind === 'replan') {
      const reply: CallReply = script.replan
        ? { type: 'result', call, output: importNodes(script.replan) }
        : { type: 'error', call, error: 'The node has no simulate.replan to use as the planner reply.' }
      return [{ after: 0, reply }]
    }
    const scripted = script.attempts?.[call.attempt - 1]
    const after = this.sampleLatency(call, script)
    if (call.kind === 'approval') return [{ after, reply: { type: 'answer', call, yes: script.approve ?? true } }]

    const sampledError = this.sampleFailure(call, script, call.node.since!)
    const error = scripted?.error ?? sampledError
    if (error !== undefined) return [{ after, reply: { type: 'error', call, error, permanent: scripted?.permanent } }]
    const reply = this.createResult(call, scripted?.output === undefined ? script.output : scripted.output, script)
    return call.tool === 'think' ? [...createProgressReplies(reply, after), { after, reply }] : [{ after, reply }]
  }

  /**
   * Returns an error message if the attempt starting at `t` fails at random, or starts during an earlier attempt's
   * outage.
   */
  private sampleFailure(call: Attempt, script: Simulate, t: number): string | undefined {
    const { fail_rate: rate, fail_for: outage, attempts } = script
    const scripted = attempts?.[call.attempt - 1]
    if (!rate || scripted?.output !== undefined || scripted?.error !== undefined) return undefined
    if (call.kind === 'attempt' && t < (this.outages.get(call.node) ?? 0)) return 'Simulated outage'
    if (this.sampleUniform(call, 'failure') >= rate) return undefined
    if (outage !== undefined)
      this.outages.set(
        call.node,
        roundMs(t + this.sampleLatency(call, script) + this.sampleDuration(outage, call, 'outage', 'outageSpread')),
      )
    return 'Simulated failure'
  }

  private createResult(call: CallRequest, output: Json | undefined, { add_nodes: nodes }: Simulate): CallReply {
    const added = nodes && importNodes(nodes)
    if (output === undefined) return { type: 'result', call, output: this.getMockOutput(call), madeUp: true, added }
    try {
      return {
        type: 'result',
        call,
        output: freezeOutput(fillTemplate(getOutputTemplate(output), call.node.scope)),
        added,
      }
    } catch (error) {
      return { type: 'error', call, error: `In simulate.output: ${getBadInputMessage(error)}`, permanent: true }
    }
  }

  private sampleLatency(call: Attempt, { attempts, latency = DEFAULT_LATENCY }: Simulate): number {
    return this.sampleDuration(attempts?.[call.attempt - 1]?.latency ?? latency, call, 'latency', 'spread')
  }

  private sampleDuration(latency: Latency, call: Attempt, purpose: RandomStream, spread: RandomStream): number {
    if (typeof latency !== 'object') return this.parseDuration(latency)
    const uniformSample = this.sampleUniform(call, purpose)
    if ('min' in latency) {
      const minMs = this.parseDuration(latency.min)
      return minMs + uniformSample * (this.parseDuration(latency.max) - minMs)
    }
    const median = this.parseDuration(latency.median)
    // The Box-Muller transform converts two uniform samples to a normal one.
    const normal =
      Math.sqrt(-2 * Math.log(1 - uniformSample)) * Math.cos(2 * Math.PI * this.sampleUniform(call, spread))
    return median && median * (this.parseDuration(latency.p99) / median) ** (normal / Z_99)
  }

  private parseDuration(duration: Duration): number {
    return (
      this.durationCache.get(duration) ?? this.durationCache.set(duration, parseDurationMs(duration)).get(duration)!
    )
  }

  private sampleUniform({ node, kind, attempt }: Attempt, purpose: RandomStream): number {
    return sampleUniform(this.state.header.seed, node.id, kind === 'fallback' ? 0 : attempt, purpose)
  }
}

const templateCache = new WeakMap<object, Template>()

/** Cached because a forecast evaluates each `simulate.output` thousands of times. */
function getOutputTemplate(output: Json): Template {
  if (typeof output !== 'object' || output === null) return parseTemplate(output)
  return templateCache.get(output) ?? templateCache.set(output, parseTemplate(output)).get(output)!
}

/** Splits a simulated model reply into `progress` chunks, to imitate streaming. */
function createProgressReplies(reply: CallReply, latency: number): ScheduledReply[] {
  const { call } = reply
  if (reply.type !== 'result' || reply.madeUp || typeof reply.output !== 'string' || latency < 1) return []
  const characters = [...reply.output]
  const chunkSize = Math.ceil(characters.length / STREAM_CHUNK_COUNT)
  return Array.from({ length: chunkSize && Math.ceil(characters.length / chunkSize) }, (_, chunkIndex) => ({
    after: (latency * (chunkIndex + 1)) / (STREAM_CHUNK_COUNT + 1),
    reply: {
      type: 'progress',
      call,
      text: characters.slice(chunkIndex * chunkSize, (chunkIndex + 1) * chunkSize).join(''),
    },
  }))
}
