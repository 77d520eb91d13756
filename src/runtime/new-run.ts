import type { CompiledPlan } from '../plan/check.ts'
import { freezeJson } from '../plan/values/freeze.ts'
import { isObject, type Json, type JsonObject } from '../plan/values/json.ts'
import { PlanError, createProblem } from '../plan/problem.ts'
import { createCredentialProblem, findInlineCredentials } from '../plan/inline-credentials.ts'
import { RUN_FORMAT, RUN_VERSION, type RunHeader } from '../core/log/events.ts'
import { validatePins } from '../core/log/pins.ts'
import { RunState } from '../core/log/run-state.ts'
import { findInputTypos } from './input-typos.ts'
import { convertErrorToMessage } from '../plan/messages/translatable-error.ts'
import { createProblemMessage } from '../plan/messages/problem-messages.ts'

export interface NewRunOptions {
  /** An object is merged over the plan's `input`. Any other value replaces it. */
  input?: unknown
  simulate?: boolean | undefined
  seed?: number | undefined
  /** Outputs by node id. A pinned node that would run completes immediately, without a call. */
  pins?: JsonObject | undefined
}

/** Creates the state of a run with no events. Throws if `options.input` or `options.pins` is invalid. */
export function createRunState(compiled: CompiledPlan, options: NewRunOptions): RunState {
  const seed = options.seed ?? (options.simulate ? 1 : crypto.getRandomValues(new Uint32Array(1))[0]!)
  if (!Number.isSafeInteger(seed)) throw new TypeError(`"seed" must be an integer, not ${seed}.`)
  const input = mergeInput(compiled.plan.input, options.input)
  const typos = isObject(options.input as Json) ? findInputTypos(compiled, options.input as JsonObject) : []
  if (typos.length) throw new PlanError(typos)
  const keys = options.input === undefined ? [] : findInlineCredentials(compiled.plan, input)
  if (keys.length) throw new PlanError(keys.map(createCredentialProblem))
  return createStateWithHeader(compiled, {
    mode: options.simulate ? 'simulated' : 'real',
    seed,
    input,
    pins: options.pins && validatePins(options.pins, compiled.graph),
  })
}

/** Creates a run state with a new run id, and therefore with new idempotency keys. */
export function createStateWithHeader(
  compiled: CompiledPlan,
  { pins, ...fields }: Pick<RunHeader, 'mode' | 'seed' | 'input' | 'pins' | 'fork' | 'solo'>,
): RunState {
  const header: RunHeader = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    id: Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(16).padStart(8, '0')).join(''),
    started: new Date().toISOString(),
    ...fields,
    plan: compiled.plan,
  }
  if (pins && Object.keys(pins).length) header.pins = pins
  return new RunState(header, compiled)
}

function mergeInput(defaults: Json | undefined, overrides: unknown): Json {
  try {
    const input = overrides === undefined ? (defaults ?? {}) : freezeJson(overrides)
    return freezeJson(isObject(defaults) && isObject(input) ? { ...defaults, ...input } : input, Infinity)
  } catch (error) {
    throw new PlanError([
      createProblem('schema', createProblemMessage('input.invalid', { reason: convertErrorToMessage(error) }), {
        node: null,
        path: ['input'],
      }),
    ])
  }
}
