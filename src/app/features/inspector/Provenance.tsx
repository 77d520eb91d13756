import { useMemo, type ReactNode } from 'react'
import { listOperands, listParamSources } from '../../../analysis/explain/operands.ts'
import type { RunHistory } from '../../../core/log/history.ts'
import type { NodeState } from '../../../core/log/node-state.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { Condition } from '../../../plan/expressions/condition.ts'
import { formatJsonPath } from '../../../plan/values/json.ts'
import { useRun, useRunSession, useWorkspace } from '../../state/hooks.tsx'
import { formatPreview } from '../../ui/card-text.ts'
import { Section } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'

interface Props {
  history: RunHistory
  node: RunNode
  state: NodeState
}

const MAX_SOURCES = 50

/** Lists the source of each reference in the params of `node`. */
export function ParamSources({ history, node, state }: Props): ReactNode {
  const workspace = useWorkspace()
  const run = useRunSession()!
  const sources = useMemo(
    () => (state.acts.includes('params') ? null : listParamSources(history, node, run.state.seq)),
    [history, node, run, state],
  )
  if (!sources) return <p className="hint">{t('debugger.editedAtBreakpoint')}</p>
  return (
    sources.length > 0 && (
      <ul className="operands" aria-label={t('debugger.provenance')}>
        {sources.slice(0, MAX_SOURCES).map(({ at: paramPath, path, from }, index) => (
          <li key={index}>
            <code>{formatJsonPath(paramPath, '').replace(/^\./, '')}</code> ←{' '}
            {from !== null && typeof from === 'object' ? (
              <button className="link" title={from.id} onClick={() => workspace.view.revealNode(from.id)}>
                <code>{path}</code>
              </button>
            ) : (
              <code>{path}</code>
            )}
            {from !== null && typeof from === 'object' && from.spec.raceGroup !== null && (
              <span className="hint"> {t('debugger.wonBy', { id: from.id })}</span>
            )}
          </li>
        ))}
      </ul>
    )
  )
}

/** Lists the conditions of `node`, each with its operand values at the cursor. */
export function Conditions({ history, node }: Omit<Props, 'state'>): ReactNode {
  const seq = useRun((runState) => runState.seq)
  const { condition, work } = node.spec
  const conditions = [condition, ...(work.kind === 'compute' ? (work.conditions ?? []) : [])].filter(
    (candidate): candidate is Condition => candidate !== null,
  )
  if (conditions.length === 0) return null
  return (
    <Section title={t('common.condition')}>
      {conditions.map((displayedCondition, index) => (
        <div key={index}>
          <code className="chip">{displayedCondition.text}</code>
          <ul className="operands">
            {listOperands(history, node, displayedCondition, seq).map(({ path, value }) => (
              <li key={path}>
                <code>
                  {path} = {value === undefined ? t('debugger.missing') : formatPreview(value, 120, true)}
                </code>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </Section>
  )
}
