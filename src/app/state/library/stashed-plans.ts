import { jsonEquals, type Json } from '../../../plan/values/json.ts'
import type { ProjectStore } from '../../../project/project-store.ts'
import type { StoredPlan } from '../../../project/records.ts'

const KEY_PREFIX = 'dagscope-last-edit'

/**
 * Writes an unsaved `plan` to `localStorage` when the page closes. The key includes `fallbackId`, and becomes the
 * plan's id on a revision conflict.
 */
export function stashPlan(plan: StoredPlan, fallbackId: string): void {
  localStorage.setItem(`${KEY_PREFIX}-${fallbackId}`, JSON.stringify(plan))
}

/** Moves the plans that closed tabs left in `localStorage` into the database. */
export async function recoverStashedPlans(store: ProjectStore): Promise<void> {
  for (const [key, json] of Object.entries<string>(localStorage)) {
    if (!key.startsWith(KEY_PREFIX)) continue
    const plan = JSON.parse(json) as StoredPlan
    const isStored =
      (await store.savePlan(plan)) || jsonEquals(getContent(await store.getPlan(plan.id)), getContent(plan))
    if (!isStored) await store.savePlan({ ...plan, id: key, revision: 1 })
    localStorage.removeItem(key)
  }
}

function getContent(plan: StoredPlan | undefined): Json {
  return plan ? [plan.draft, plan.text] : null
}
