import { useMemo, type ReactNode } from 'react'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import type { RunHistory } from '../../../core/log/history.ts'
import { getCallParams } from '../../../core/log/node-values.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { CommandButton } from '../../components/CommandButton.tsx'
import { formatTokenUsage, ModelCalls } from '../../components/ModelCalls.tsx'
import { Slot } from '../../components/Slot.tsx'
import { ValueView } from '../../components/ValueView.tsx'
import { useDerivedState, useNodeState, useRun, useRunSession } from '../../state/hooks.tsx'
import { useTypedText } from '../../state/typed-text.ts'
import { getRunOrigin } from '../../state/visibility.ts'
import { Field, Section } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { describeNodeState, getNodeStatusLabel } from '../../ui/labels.ts'
import { getSpanLabel } from '../../ui/span-label.ts'
import { buildSpans } from '../../ui/spans.ts'
import { StatusLabel } from '../../ui/status.tsx'
import { NodeLinks } from './NodeLinks.tsx'
import { Conditions, ParamSources } from './Provenance.tsx'

const MAX_SPANS = 100

export function NodeResult({ history, node }: { history: RunHistory; node: RunNode }): ReactNode {
  const run = useRunSession()!
  const state = useNodeState(node)
  const [note, setNote] = useTypedText(['note', history.state.header.id, node.id], '')
  const graphVersion = useRun(({ seq }) => history.getGraphVersionAt(seq))
  const origin = useDerivedState(getRunOrigin)
  const hasStarted = state.startedAt !== null
  const params = useMemo(
    () => (state.startedAt === null ? null : origin === 'trace' ? node.paramsOverride : getCallParams(node)),
    [state, node, origin],
  )
  const childNodes = useMemo(() => history.listChildrenAt(node, graphVersion), [history, node, graphVersion])
  const events = history.listNodeEvents(node, run.state.seq)
  const spans = buildSpans(events).slice(-MAX_SPANS)
  const replanError = events.find((event) => event.type === 'replan_failed')?.error
  const { phase, error } = state
  const tokens = useRun(({ seq }) => formatTokenUsage(history.getTokensAt(seq, node)))
  const simulated = history.state.header.mode === 'simulated'
  return (
    <>
      <div className="section-body">
        <p className="verdict">
          <StatusLabel status={getDisplayStatus(state)} label={getNodeStatusLabel(state)} />
          {state.settled && state.reason && <code className="chip">{state.reason}</code>}
          {hasStarted && (
            <span className="hint">
              {formatMs(state.startedAt!)} → {state.settled ? formatMs(state.endedAt!) : '…'}
            </span>
          )}
        </p>
        {phase === 'held' || phase === 'approval' || phase === 'cut_off' ? (
          <p>{describeNodeState(state, node)}</p>
        ) : (
          <Slot name="nodeResult.explanation" />
        )}
        <Slot name="nodeResult.interventions" node={node} state={state} />
        {error !== null && state.status === 'failed' && (
          <p className="callout error" aria-label={t('common.error')}>
            {error}
          </p>
        )}
        {replanError && <p className="callout warning">{t('results.replanFailed', { error: replanError })}</p>}
        {phase === 'approval' && origin === 'page' && (
          <Field label={t('results.note')}>
            <input value={note} onChange={({ target }) => setNote(target.value)} />
          </Field>
        )}
        {(phase === 'approval' || phase === 'cut_off') && <Slot name="nodeResult.decision" node={node} phase={phase} />}
        {tokens && <p className="hint">{tokens}</p>}
        <div className="button-row">
          {state.status === 'pending' && phase === null && origin === 'page' ? (
            <CommandButton id="runToHere" variant="small" />
          ) : (
            state.settled && state.attempts > 0 && origin !== 'trace' && <CommandButton id="solo" variant="small" />
          )}
        </div>
      </div>
      <Conditions history={history} node={node} />
      {params !== null && (
        <Section title={t('common.input')}>
          <ValueView name="params" value={params} />
          <ParamSources history={history} node={node} state={state} />
        </Section>
      )}
      {state.status === 'done' && (origin !== 'trace' || state.output !== null) && (
        <Section
          title={
            state.madeUp ? t('common.simulatedOutput') : simulated ? t('common.simulatedOutput') : t('common.output')
          }
        >
          <ValueView name={node.vertex.name} value={state.output} />
        </Section>
      )}
      {state.text && state.status !== 'done' && (
        <Section title={t('results.streamedText')}>
          <ValueView name="text" value={state.text} />
        </Section>
      )}
      {childNodes.length > 0 && (
        <Section title={t('results.children')}>
          <NodeLinks label={t('results.children')} nodes={childNodes} />
        </Section>
      )}
      {spans.length > 0 && childNodes.length === 0 && (
        <Section title={t('results.attemptsAndWaits')}>
          <ol className="attempts">
            {spans.map((span, index) => (
              <li key={index}>
                <i className={`span ${span.phase} status-${span.displayStatus}`} />
                <span>{getSpanLabel(span)}</span>
                <span className="hint">{span.to === null ? '…' : formatMs(span.to - span.from)}</span>
                {span.error && <p>{span.error}</p>}
              </li>
            ))}
          </ol>
        </Section>
      )}
      <ModelCalls reports={state.reports} />
      <Slot name="nodeResult.details" events={events} />
      {origin === 'page' && <Slot name="node.debugSettings" id={node.id} suggested={state.output} />}
    </>
  )
}
