import { Fragment, type ReactNode } from 'react'
import type { SideEffectChoices, RepeatedCalls } from '../../../analysis/fork/fork-effects.ts'
import { getOwn } from '../../../plan/values/json.ts'
import { formatTruncatedList } from '../../../plan/values/suggestions.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Field } from '../../ui/Field.tsx'

type Category = 'unchanged' | 'edited' | 'noResult'

/** A category with more calls than this gets one choice for all of them. */
const MAX_SEPARATE_CHOICES = 8

function groupByCategory({ repeats, edited, noResult }: RepeatedCalls): Map<Category, string[]> {
  const [editedIds, noResultIds] = [new Set(edited), new Set(noResult)]
  return Map.groupBy(repeats, (id) => (noResultIds.has(id) ? 'noResult' : editedIds.has(id) ? 'edited' : 'unchanged'))
}

/**
 * Returns the choices in `selected` that apply to `calls`. Only an unedited call with a result has a default, which is
 * `reuse`.
 */
export function resolveChoices(calls: RepeatedCalls, selected: SideEffectChoices): SideEffectChoices {
  const entries = [...groupByCategory(calls)].flatMap(([category, ids]) =>
    ids.flatMap((id) => {
      const choice = getOwn(selected, id) ?? (category === 'unchanged' ? 'reuse' : undefined)
      return choice ? [[id, choice] as const] : []
    }),
  )
  return Object.fromEntries(entries)
}

function describeCategory(category: Category): string {
  switch (category) {
    case 'unchanged':
      return t('fork.sideEffects')
    case 'edited':
      return t('fork.editedSideEffects')
    case 'noResult':
      return t('fork.uncertainSideEffects')
  }
}

interface Props {
  calls: RepeatedCalls
  choices: SideEffectChoices
  onChoose: (choices: SideEffectChoices) => void
}

/** Asks how the fork handles each of the `calls` that may have had a side effect. */
export function SideEffects({ calls, choices, onChoose }: Props): ReactNode {
  return Array.from(groupByCategory(calls), ([category, ids]) => (
    <Fragment key={category}>
      <p className="callout warning">{describeCategory(category)}</p>
      {(ids.length > MAX_SEPARATE_CHOICES ? [ids] : ids.map((id) => [id])).map((group) => (
        <Field key={group[0]} label={formatTruncatedList(group, 4)}>
          <select
            value={getOwn(choices, group[0]!) ?? ''}
            onChange={({ target }) =>
              onChoose(Object.fromEntries(group.map((id) => [id, target.value as SideEffectChoices[string]])))
            }
          >
            {category !== 'unchanged' && (
              <option value="" disabled>
                {t('fork.notChosen')}
              </option>
            )}
            {category !== 'noResult' && <option value="reuse">{t('fork.reuse')}</option>}
            <option value="simulate">{t('fork.simulate')}</option>
            <option value="repeat">{t('fork.repeat')}</option>
          </select>
        </Field>
      ))}
    </Fragment>
  ))
}
