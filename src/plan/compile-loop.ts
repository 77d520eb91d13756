import type { ExpressionParser } from './expression-parser.ts'
import { Graph } from './graph.ts'
import { EMPTY_PARAMS, type NodeReference, type NodeSpec, type NodeWork } from './spec.ts'

const ESTIMATED_ITERATION_COUNT = 3

/**
 * Splits a `for_each` or `repeat` node into an outer spec, which has the condition and dependencies, and the body of
 * each iteration.
 */
export function compileLoop(
  spec: NodeSpec,
  declaredReferences: NodeReference[],
  bodyParser: ExpressionParser,
  controlParser: ExpressionParser,
): NodeSpec {
  const { for_each: items, repeat } = spec.source
  const body = new Graph()
  const work: NodeWork = repeat
    ? {
        kind: 'repeat',
        body,
        until: bodyParser.parseCondition(repeat.until, ['repeat', 'until'], spec.id),
        max: repeat.max,
        failAtMax: repeat.on_max !== 'continue',
      }
    : {
        kind: 'for_each',
        body,
        items:
          typeof items === 'string'
            ? controlParser.parsePath(items, ['for_each'])
            : controlParser.parseTemplate(items!, ['for_each']),
      }
  const loopVariables = ['index', repeat ? 'previous' : 'item']
  const bodyReferences = [
    ...declaredReferences,
    ...bodyParser.references.filter((reference) => !loopVariables.includes(reference.name)),
  ]
  // A self-reference is a cycle of the outer spec, and is reported there.
  const references = bodyReferences.filter((reference) => reference.name !== spec.id)
  body.add([{ ...spec, references, condition: null, raceGroup: null, delay: 0, onFailure: 'skip_downstream' }], [])
  return {
    ...spec,
    work,
    references: [...bodyReferences, ...controlParser.references],
    params: EMPTY_PARAMS,
    accept: null,
    timeout: null,
    fallback: null,
    estimate: spec.estimate * Math.min(repeat?.max ?? 1, ESTIMATED_ITERATION_COUNT),
  }
}
