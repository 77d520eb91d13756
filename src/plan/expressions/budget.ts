import { EvaluationLimitError } from './errors.ts'
import { clearArray } from '../values/clear-array.ts'
import { getJsonSize } from '../values/freeze.ts'
import type { Json } from '../values/json.ts'
import { LIMITS } from '../values/limits.ts'

/**
 * The step limit of one evaluation: a constant, plus an allowance that is linear in the size of its inputs. It counts
 * steps rather than time, so a run, its resume and its replay reject the same expressions.
 */
class StepBudget {
  stepCount = 0
  /** The part of `stepCount` that was charged by `chargeReferenceSize`. */
  referenceSize = 0
  maxSteps: number = LIMITS.expressionSteps
  /** Inputs whose allowance is not in `maxSteps` yet. Most evaluations end before it is needed. */
  readonly pendingInputs: Json[] = []
  private countedInputs: Set<Json> | undefined
  chargedKeys: Set<string> | undefined

  reset(): void {
    this.stepCount = this.referenceSize = 0
    this.maxSteps = LIMITS.expressionSteps
    clearArray(this.pendingInputs)
    this.countedInputs = this.chargedKeys = undefined
  }

  extendOrThrow(): void {
    const counted = (this.countedInputs ??= new Set())
    for (const input of this.pendingInputs.splice(0)) {
      if (!counted.has(input)) this.maxSteps += LIMITS.expressionStepsPerCharacter * getJsonSize(input)
      counted.add(input)
    }
    if (this.stepCount > this.maxSteps)
      throw new EvaluationLimitError(`Evaluation exceeds its limit of ${this.maxSteps.toLocaleString('en')} steps.`)
  }
}

/** Evaluation is synchronous, so at most one budget is active, and all evaluations reuse one instance. */
const reusedBudget = new StepBudget()
let activeBudget: StepBudget | undefined

/** Steps of each evaluation that add no cost, so that simple conditions never split a scheduler step. */
const FREE_STEP_COUNT = 100
/** An integer, so that a difference of two readings does not depend on the process's earlier evaluations. */
let evaluationCost = 0

/** The steps of all finished evaluations in this process, less `FREE_STEP_COUNT` each and plain references' sizes. */
export function getEvaluationCost(): number {
  return evaluationCost
}

/** Calls `evaluate` under a new budget, or under the caller's if one is active. */
export function runWithBudget<Result>(evaluate: () => Result): Result {
  if (activeBudget) return evaluate()
  activeBudget = reusedBudget
  try {
    return evaluate()
  } catch (error) {
    // The JavaScript engine's own limits, on stack depth and string length.
    throw error instanceof RangeError
      ? new EvaluationLimitError(`Evaluation exceeds an engine limit: ${error.message}.`)
      : error
  } finally {
    const cost = activeBudget.stepCount - activeBudget.referenceSize - FREE_STEP_COUNT
    if (cost > 0) evaluationCost += Math.ceil(cost)
    activeBudget.reset()
    activeBudget = undefined
  }
}

/** Raises the active budget by the allowance for `input`, once for each distinct value. */
export function registerInput(input: Json): Json {
  activeBudget!.pendingInputs.push(input)
  return input
}

/** Throws `EvaluationLimitError` if `stepCount` more steps exceed the active budget. */
export function chargeSteps(stepCount: number): void {
  const budget = activeBudget!
  budget.stepCount += stepCount
  if (budget.stepCount > budget.maxSteps) budget.extendOrThrow()
}

/** Charges the `size` of a plain reference's value. The value is shared, not copied, so it adds no evaluation cost. */
export function chargeReferenceSize(size: number): void {
  activeBudget!.referenceSize += size
  chargeSteps(size)
}

/** Charges `stepCount` once per evaluation and `key`, so that the total does not depend on the state of a cache. */
export function chargeStepsOnce(key: string, stepCount: number): void {
  const chargedKeys = (activeBudget!.chargedKeys ??= new Set())
  if (!chargedKeys.has(key)) chargeSteps(stepCount)
  chargedKeys.add(key)
}
