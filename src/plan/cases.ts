import type { TestExpression } from './expressions/condition.ts'
import type { Link } from './graph.ts'
import { matchEqualityTest } from './joins.ts'
import { getCaseNames } from './spec.ts'

/** Returns the condition text that is true when the branch or path `branch` equals `name`. */
export function formatCaseCondition(branch: string, name: string): string {
  return `$.${branch} == '${name.replace(/['\\]/g, '\\$&')}'`
}

/** Returns the case names of the branch `from` that the condition of `to` tests for. */
export function listLinkCases({ from, to }: Link): string[] {
  const listCaseNames = (test: TestExpression): string[] => {
    if (test.kind === 'and' || test.kind === 'or') return [...listCaseNames(test.left), ...listCaseNames(test.right)]
    const [name, text] = matchEqualityTest(test) ?? []
    return name === from.name ? [text!] : []
  }
  return from.spec && getCaseNames(from.spec) && to.spec!.condition ? listCaseNames(to.spec!.condition.test) : []
}
