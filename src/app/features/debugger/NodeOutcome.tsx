import type { ReactNode } from 'react'
import type { RunNode } from '../../../core/log/run-node.ts'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { formatTokenUsage } from '../../components/ModelCalls.tsx'
import { ValueView } from '../../components/ValueView.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { describeNodeState, getNodeStatusLabel } from '../../ui/labels.ts'
import { StatusLabel } from '../../ui/status.tsx'

export function formatNodeDuration({ startedAt, endedAt, reused }: RunNode): string {
  if (reused) return t('canvas.reused')
  return startedAt === null || endedAt === null ? '' : formatMs(endedAt - startedAt)
}

/** Shows the status and the output or error of `node`, as one column of a side-by-side comparison. */
export function NodeOutcome({ title, node }: { title: string; node: RunNode | null }): ReactNode {
  const tokenSummary = node && formatTokenUsage(node.tokens)
  return (
    <section className="outcome" aria-label={title}>
      <h3>{title}</h3>
      {!node && <p className="hint">{t('compare.noSuchNode')}</p>}
      {node && (
        <p>
          <StatusLabel status={getDisplayStatus(node)} label={getNodeStatusLabel(node)} />{' '}
          <span className="hint">
            {[formatNodeDuration(node), tokenSummary, node.madeUp && t('compare.simulatedOutput')]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </p>
      )}
      {node?.status === 'done' && <ValueView name={node.vertex.name} value={node.output} />}
      {node?.status === 'failed' && <p className="callout error">{node.error}</p>}
      {node && node.status !== 'done' && node.status !== 'failed' && (
        <p className="hint">{describeNodeState(node, node)}</p>
      )}
    </section>
  )
}
