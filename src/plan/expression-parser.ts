import { parseCondition, listTestPaths, type Condition } from './expressions/condition.ts'
import { ExpressionError, parsePath, type ParsedPath } from './expressions/path.ts'
import { parseTemplate, listTemplatePaths, type Template } from './expressions/template.ts'
import { createProblemMessage } from './messages/problem-messages.ts'
import { convertErrorToMessage } from './messages/translatable-error.ts'
import type { FieldParser } from './node-types/descriptor.ts'
import { createProblem, extendLocation, type PlanLocation, type Problem } from './problem.ts'
import type { NodeReference, ReferenceKind } from './spec.ts'
import type { Json, JsonKey } from './values/json.ts'

const NULL_TEMPLATE: Template = { kind: 'literal', value: null }

/** Parses the expressions of one node, and collects the names that they reference in `references`. */
export class ExpressionParser implements FieldParser {
  references: NodeReference[] = []

  constructor(
    private readonly location: PlanLocation,
    private readonly problems: Problem[],
  ) {}

  parseTemplate(value: Json, fieldPath: JsonKey[], kind: ReferenceKind = 'read'): Template {
    return this.parse(() => parseTemplate(value), listTemplatePaths, fieldPath, kind) ?? NULL_TEMPLATE
  }

  parsePath(text: string, fieldPath: JsonKey[]): Template {
    return (
      this.parse(
        (): Template => ({ kind: 'reference', path: parsePath(text) }),
        listTemplatePaths,
        fieldPath,
        'read',
      ) ?? NULL_TEMPLATE
    )
  }

  /** A reference to `ownId` reads the result under test, so it is not recorded as a dependency. */
  parseCondition(text: string | undefined, fieldPath: JsonKey[], ownId?: string): Condition | null {
    if (text === undefined) return null
    const listDependencyPaths = ({ test }: Condition): ParsedPath[] =>
      listTestPaths(test).filter((path) => path.name !== ownId)
    return this.parse(() => parseCondition(text), listDependencyPaths, fieldPath, 'read')
  }

  private parse<T>(
    parse: () => T,
    listPaths: (parsed: T) => ParsedPath[],
    fieldPath: JsonKey[],
    kind: ReferenceKind,
  ): T | null {
    const location = extendLocation(this.location, ...fieldPath)
    try {
      const parsed = parse()
      for (const path of listPaths(parsed))
        this.references.push({ name: path.name, kind: path.meta && kind === 'read' ? 'wait' : kind, location, path })
      return parsed
    } catch (error) {
      // A RangeError is the regular expression engine's stack limit, which a reference of several megabytes can reach.
      if (!(error instanceof ExpressionError || error instanceof RangeError)) throw error
      const message = createProblemMessage('reference.syntax', { reason: convertErrorToMessage(error) })
      this.problems.push(createProblem('bad_expression', message, location))
      return null
    }
  }
}
