import { createMessageFactory } from './message.ts'

/** Syntax errors in references, conditions and regular expressions. Most are clauses of a longer message. */
export const createExpressionMessage = createMessageFactory({
  'expression.invalid': '{{expression}}: {{reason}}{{hint}}',
  'expression.unclosedReference': '{{reference}} is never closed with {{delimiter}}',
  'expression.missingRoot': 'a path starts with a node, as in $.weather.temp',
  'expression.tooLong': 'it is longer than {{limit}} characters',
  'expression.tooDeep': 'its brackets nest more than {{limit}} deep',
  'expression.tooManyOperators': 'it has more than {{limit}} operators',
  'expression.unquotedBackslash': 'a backslash is valid only inside quotes',
  'expression.unclosedString': 'a string has no closing {{quote}}',

  'condition.notSingle': 'expected one condition',
  'condition.notTest': '{{expression}} is not a test; a path starts with $',
  'condition.notComparable': '{{expression}} cannot be compared',
  'condition.unsafeInteger': '{{number}} is too large to represent exactly; quote it',
  'condition.argumentType': '{{name}}() needs a string, not {{actual}}',
  'condition.confusableHint':
    '; it contains a no-break space, a curly quote or a full-width character, so retype that part',
  'condition.equalityHint': '; compare with ==',
  'condition.operatorHint': '; write &&, || and !',
  'condition.quoteHint': '; put strings in quotes',
  'condition.pathHint': '; a path starts with $.',

  'pattern.invalid': 'the pattern {{pattern}} is invalid: {{reason}}',
  'pattern.unsupported': 'The pattern {{pattern}} cannot be matched in linear time: {{reason}}',
  'pattern.backreference': 'it has a backreference',
  'pattern.modifier': 'it has an m or s modifier',
  'pattern.lookaround': 'it has both a lookahead and a lookbehind',
  'pattern.tooDeep': 'its groups nest more than {{limit}} deep',
  'pattern.tooManyRepetitions': 'its counted repetitions are too large',
})
