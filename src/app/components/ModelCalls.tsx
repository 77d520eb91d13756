import type { ReactNode } from 'react'
import type { Tokens } from '../../core/log/events.ts'
import type { NodeState } from '../../core/log/node-state.ts'
import { ValueView } from './ValueView.tsx'
import { t } from '../ui/i18n/translate.ts'
import { Section } from '../ui/Field.tsx'

export function formatTokenUsage({ input, output, estimated }: Tokens): string {
  if (input + output === 0) return ''
  const counts = { count: input + output, input, output }
  return estimated ? t('values.estimatedTokens', counts) : t('values.tokens', counts)
}

/** Shows the exact model request and reply of each attempt in `reports`. */
export function ModelCalls({ reports }: Pick<NodeState, 'reports'>): ReactNode {
  return reports.map(({ attempt, model, request, reply, tokens }, index) => (
    <Section key={index} title={t('values.modelCall', { attempt })} open={index === reports.length - 1}>
      <p className="hint">{[model, tokens && formatTokenUsage(tokens)].filter(Boolean).join(' · ')}</p>
      {request !== undefined && (
        <>
          <h3>{t('values.request')}</h3>
          <ValueView name="request" value={request} />
        </>
      )}
      {reply !== undefined && (
        <>
          <h3>{t('values.reply')}</h3>
          <ValueView name="reply" value={reply} />
        </>
      )}
    </Section>
  ))
}
