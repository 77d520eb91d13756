import type { Act } from '../core/scheduler/breakpoints.ts'
import type { RunNode } from '../core/log/run-node.ts'
import { getCallParams, tryResolveParams } from '../core/log/node-values.ts'
import { freezeJson } from '../plan/values/freeze.ts'
import { getChild, isObject, describeType, type Json, type JsonObject } from '../plan/values/json.ts'
import { assertNoNewCredentials } from '../plan/inline-credentials.ts'
import { toFailure } from './thrown.ts'
import type { ToolDefinition } from './tool.ts'
import { findSchemaMismatch } from './validate.ts'

/**
 * Returns `act` with its value frozen. Throws if the value exceeds a limit, or violates the tool's JSON Schema or a
 * `think` node's `schema`.
 */
export function validateIntervention(node: RunNode, act: Act, tools: ReadonlyMap<string, ToolDefinition>): Act {
  const { work } = node.spec
  const tool = work.kind === 'call' ? work.tool : ''
  const validateValue = (fieldName: string, rawValue: Json, schema: unknown): Json => {
    try {
      const value = freezeJson(rawValue)
      if (fieldName === 'params' && !isObject(value))
        throw new Error(`expected an object, but got ${describeType(value)}`)
      const origin = fieldName === 'params' ? 'tool' : 'plan'
      const mismatch =
        isObject(schema) && !('~standard' in schema) && findSchemaMismatch(schema as JsonObject, value, origin)
      if (mismatch) throw new Error(`schema mismatch at ${mismatch.replace(/\.$/, '')}`)
      return value
    } catch (error) {
      throw new Error(`Invalid ${fieldName} for "${node.id}": ${(error as Error).message}.`)
    }
  }
  switch (act.kind) {
    case 'params':
      if (tool === 'http') assertNoNewCredentials(act.params, tryResolveParams(node))
      return { kind: 'params', params: validateValue('params', act.params, tools.get(tool)?.params) }
    case 'output':
      return {
        kind: 'output',
        output: validateValue('output', act.output, tool === 'think' && getChild(getCallParams(node), 'schema')),
      }
    case 'fail':
      return act.error ? { kind: 'fail', error: toFailure(act.error).error } : { kind: 'fail' }
    case 'skip':
    case 'retry':
      return { kind: act.kind }
    default:
      throw new Error('An act\'s "kind" must be params, output, skip, fail or retry.')
  }
}
