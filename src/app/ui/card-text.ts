import type { NodeState } from '../../core/log/node-state.ts'
import { isList, isObject, type Json } from '../../plan/values/json.ts'
import { getDescriptor } from '../../plan/node-types/registry.ts'
import type { PlanNode } from '../../plan/schema.ts'
import { t } from './i18n/translate.ts'

export function formatCallLabel(node: PlanNode, loop: boolean): string {
  const descriptor = getDescriptor(node)
  const call = descriptor.getCallee ? descriptor.getCallee(node) : descriptor.name
  return `${loop ? (node.repeat ? 'repeat ' : 'for each ') : ''}${call ?? ''}`
}

/** Returns a one-line summary of the settings that affect a node's execution. */
export function formatNodeSettings({
  condition,
  retry,
  timeout,
  fallback,
  delay,
  on_failure: policy,
  join,
  repeat,
  for_each: items,
}: PlanNode): string {
  const parts = [
    condition && t('canvas.conditionTag', { condition }),
    typeof items === 'string' && items,
    repeat &&
      (repeat.until ? t('canvas.untilTag', { condition: repeat.until }) : t('canvas.roundsTag', { count: repeat.max })),
    join === 'any' && t('canvas.joinAnyTag'),
    delay && t('canvas.delayTag', { delay }),
    retry && t('canvas.attemptsTag', { count: retry.max_attempts ?? 3 }),
    timeout && t('canvas.timeoutTag', { timeout }),
    fallback && t('canvas.fallbackTag'),
    policy && policy !== 'skip_downstream' && t('canvas.onFailureTag', { policy }),
  ]
  return parts.filter(Boolean).join(' · ')
}

/** Returns about the first `maxLength` characters of `value`, without serializing all of a large value. */
export function formatPreview(value: Json, maxLength = 80, quoted = false): string {
  if (typeof value === 'string') return quoted ? JSON.stringify(value.slice(0, maxLength)) : value.slice(0, maxLength)
  if (!isList(value) && !isObject(value)) return String(value)
  let text = ''
  const appendEntry = (key: string, entryValue: Json): boolean => {
    text +=
      text.length >= maxLength
        ? ', …'
        : `${text && ', '}${key}${formatPreview(entryValue, maxLength - text.length - 4, true)}`
    return text.endsWith(', …')
  }
  if (isList(value)) return (value.some((item) => appendEntry('', item)), `[${text}]`)
  for (const key in value) if (appendEntry(`${key.slice(0, maxLength)}: `, value[key]!)) break
  return `{ ${text} }`
}

export function formatOutputPreview({ output, madeUp, status }: NodeState): string {
  if (status !== 'done') return ''
  return madeUp ? t('compare.simulatedOutput') : formatPreview(output)
}
