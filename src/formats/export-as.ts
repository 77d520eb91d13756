import type { RunState } from '../core/log/run-state.ts'
import { PlanError } from '../plan/problem.ts'
import { EXPORT_TARGETS, getWriter, type Target } from './registry.ts'
import type { WriteOptions } from './shared/format-definition.ts'
import type { PlanReadResult } from './shared/import-entry.ts'

export class ConvertError extends Error {
  override readonly name = 'ConvertError'
}

/**
 * Returns the output in chunks, because a run may exceed the maximum string length. An invalid plan is exported, but
 * API keys and earlier conversation turns never are.
 */
export async function exportAsTarget(
  target: Target,
  read: PlanReadResult,
  run: RunState | undefined,
  options: WriteOptions,
): Promise<string[]> {
  if (!EXPORT_TARGETS.includes(target))
    throw new ConvertError(`The target must be one of ${EXPORT_TARGETS.join(', ')}, not "${target}".`)
  if (!read.draft?.nodes || read.problems.some(({ code }) => code === 'too_large')) throw new PlanError(read.problems)
  const writer = getWriter(target)
  const includesContent = writer.includesContent === 'optional' ? options.content : writer.includesContent === 'always'
  const apiKeyProblems = read.problems.filter(({ code }) => code === 'key_in_plan')
  if (includesContent && apiKeyProblems.length) throw new PlanError(apiKeyProblems)
  if (writer.source === 'plan') return writer.write(read, run, options)
  if (!run)
    throw new ConvertError(`The target "${target}" requires a run, but the source is a plan. Run the plan first.`)
  return writer.write(run, options)
}
