import { getChild, isObject, getValueAtPath } from '../../../plan/values/json.ts'
import {
  createUniqueId,
  findDraftNode,
  getParentId,
  setAtPath,
  getShortId,
  updateNode,
  type Draft,
} from '../../editing/draft.ts'
import { addNode } from '../../editing/edits.ts'
import { t } from '../../ui/i18n/translate.ts'

/** A modified plan whose forecast is compared with the original's. */
export interface PlanVariant {
  label: string
  draft: Draft
}

const MIN_VARIANT_ATTEMPTS = 5

/**
 * Returns the built-in variants of `draft`: the other schedule and, for the `selected` call node, more attempts and a
 * hedged call.
 */
export function listPlanVariants(
  draft: Draft,
  selected: string | undefined,
  medianMs: number | undefined,
): PlanVariant[] {
  const inWaves = getValueAtPath(draft, ['settings', 'schedule']) === 'waves'
  const variants = [
    {
      label: inWaves ? t('forecast.eager') : t('forecast.waves'),
      draft: setAtPath(draft, ['settings', 'schedule'], inWaves ? undefined : 'waves'),
    },
  ]
  const node = selected ? findDraftNode(draft, selected) : undefined
  if (!selected || !node || medianMs === undefined) return variants
  const attempts = Math.max(MIN_VARIANT_ATTEMPTS, Number(getChild(node.retry, 'max_attempts') ?? 0) * 2)
  variants.push({
    label: t('forecast.attemptsVariant', { count: attempts, id: selected }),
    draft: updateNode(draft, selected, (definition) => setAtPath(definition, ['retry', 'max_attempts'], attempts)),
  })
  if (
    node.race_group === undefined &&
    node.fallback === undefined &&
    node.on_failure === undefined &&
    node.accept === undefined &&
    !isObject(node.repeat)
  ) {
    const race = createUniqueId(findDraftNode(draft, getParentId(selected)), `${getShortId(selected)}_race`)
    const { id: _id, ...copy } = node
    const racing = updateNode(draft, selected, (definition) => ({ ...definition, race_group: race }))
    const [hedged] = addNode(racing, getParentId(selected), `${getShortId(selected)}_hedge`, {
      ...copy,
      race_group: race,
      delay: `${Math.round(medianMs)}ms`,
    })
    variants.push({ label: t('forecast.hedgeVariant', { id: selected }), draft: hedged })
  }
  return variants
}
