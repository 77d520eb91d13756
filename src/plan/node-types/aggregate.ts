import { BadInputError } from '../expressions/path.ts'
import { createMessageFactory } from '../messages/message.ts'
import { describeType, getOwn, isObject, setOwn, type Json } from '../values/json.ts'
import { defineNodeType } from './descriptor.ts'
import type { ComputePrimitive } from './primitives.ts'

const createMessage = createMessageFactory({
  'field.aggregateMode': 'params.mode must be merge or first, or be omitted.',
})

/** The default mode: an object with each dependency's output by name. */
const COLLECT_BY_NAME: ComputePrimitive = {
  kind: 'compute',
  evaluate: (reader, dependencies) => Object.fromEntries(dependencies.map((name) => [name, reader.getValue(name)])),
  traceOutputPath: ([name, ...steps]) => (typeof name === 'string' ? [{ source: name, steps }] : undefined),
}

const traceToEachSource: ComputePrimitive['traceOutputPath'] = (steps, names) =>
  names.map((source) => ({ source, steps }))

const PRIMITIVES_BY_MODE: Readonly<Record<string, ComputePrimitive>> = {
  merge: {
    kind: 'compute',
    evaluate(reader, dependencies) {
      const merged: Record<string, Json> = {}
      for (const name of dependencies) {
        const value = reader.getValue(name) ?? {}
        if (!isObject(value))
          throw new BadInputError(`Only objects can be merged, and "${name}" returned ${describeType(value)}.`)
        for (const [key, field] of Object.entries(value)) setOwn(merged, key, field)
      }
      return merged
    },
    // Reading any field makes a mock output an object.
    listRequiredReads: (names) => names.map((name) => ({ source: name, steps: [name] })),
    traceOutputPath: traceToEachSource,
  },
  first: {
    kind: 'compute',
    evaluate: (reader, dependencies) =>
      dependencies.map((name) => reader.getValue(name)).find((value) => value !== null) ?? null,
    traceOutputPath: traceToEachSource,
  },
}

function findModePrimitive(mode: Json | undefined): ComputePrimitive | undefined {
  return typeof mode === 'string' ? getOwn(PRIMITIVES_BY_MODE, mode) : undefined
}

export const aggregateType = defineNodeType({
  name: 'aggregate',
  fields: {},
  defaultJoin: 'any',
  validate({ params }, reporter) {
    if (params?.mode !== undefined && !findModePrimitive(params.mode))
      reporter.reportError('params', createMessage('field.aggregateMode'))
  },
  compile: ({ params }) => findModePrimitive(params?.mode) ?? COLLECT_BY_NAME,
})
