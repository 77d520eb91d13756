import { readPlan } from '../../../formats/plan/plan-file.ts'
import { getNodeRanges, patchPlanText } from '../../../formats/yaml-patch/patch-text.ts'
import type { Problem } from '../../../plan/problem.ts'
import type { JsonObject } from '../../../plan/values/json.ts'

export const textWorker = {
  patch: patchPlanText,
  getNodeRanges,

  read(text: string): { draft: JsonObject | null; problems: Problem[] } {
    const { draft, problems } = readPlan(text)
    return { draft, problems }
  },
}

export type TextWorker = typeof textWorker
