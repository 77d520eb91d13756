import { useMemo, type ReactNode } from 'react'
import type { RunHistory } from '../../../core/log/history.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { resolveRunOutput } from '../../../core/log/summary.ts'
import { findAnswerNode } from '../../../plan/answer-node.ts'
import type { Graph } from '../../../plan/graph.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { formatTokenUsage } from '../../components/ModelCalls.tsx'
import { Slot } from '../../components/Slot.tsx'
import { ValueView } from '../../components/ValueView.tsx'
import { useRun, useRunSession, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { openStoredRun } from '../../state/runs/run-files.ts'
import { Section } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { StatusLabel } from '../../ui/status.tsx'
import { AnswerPanel } from './AnswerPanel.tsx'
import { HeaderValues } from './HeaderValues.tsx'
import { NodeLinks } from './NodeLinks.tsx'

const answerNodeNameCache = new WeakMap<Graph, string>()

function findRunAnswerNode({ root }: RunState, graph: Graph): RunNode | undefined {
  if (!answerNodeNameCache.has(graph)) answerNodeNameCache.set(graph, findAnswerNode(graph)?.name ?? '')
  return root.findNode(answerNodeNameCache.get(graph)!)
}

export function RunResult({ history }: { history: RunHistory }): ReactNode {
  const workspace = useWorkspace()
  const storedRuns = useStoreState(workspace.library, ({ runs }) => runs)
  const run = useRunSession()!
  const { state } = history
  const { mode, seed, input, started, fork, imported } = state.header
  const status = useRun(({ seq }) => history.getStatusAt(seq))
  const tokens = useRun(({ seq }) => formatTokenUsage(history.getTokensAt(seq)))
  const hasEnded = status !== 'running' && status !== 'paused'
  const answer = useMemo(() => (hasEnded ? resolveRunOutput(state) : null), [hasEnded, state])
  const hasMockOutput = useMemo(() => hasEnded && state.nodes.some((node) => node.madeUp), [hasEnded, state])
  const eventCount = useRun((runState) => (hasEnded ? runState.length : 0))
  const problemNodes = useMemo(
    () =>
      eventCount
        ? state.nodes.filter(
            (node) => node.status === 'failed' || (node.status === 'done' && run.getNodeState(node).reason),
          )
        : [],
    [eventCount, run, state],
  )
  // A replan may have changed which node is last.
  const answerNode = useRun(({ seq }) => findRunAnswerNode(state, history.getGraphAt(state.root, seq)))
  return (
    <>
      <dl className="facts section-body">
        <dt>{t('results.status')}</dt>
        <dd>
          <StatusLabel status={status} />
          {hasEnded && ` · ${formatMs(state.time)}`}
        </dd>
        <dt>{t('common.mode')}</dt>
        <dd>
          {mode === 'real'
            ? t('common.real')
            : imported
              ? t('common.simulated')
              : t('results.simulatedWithSeed', { seed })}
        </dd>
        <dt>{t('results.started')}</dt>
        <dd>{new Date(started).toLocaleString(document.documentElement.lang)}</dd>
        {tokens && (
          <>
            <dt>{t('common.tokens')}</dt>
            <dd>{tokens}</dd>
          </>
        )}
        {fork && (
          <>
            <dt>{t('results.forkedFrom')}</dt>
            <dd>
              <button
                className="link"
                disabled={!storedRuns.some(({ id }) => id === fork.parent)}
                onClick={() =>
                  void openStoredRun(workspace, fork.parent).catch(
                    workspace.notices.createErrorReporter(t('runs.cannotShow')),
                  )
                }
              >
                {fork.from ? t('results.earlierRunAtNode', { id: fork.from }) : t('results.earlierRun')}
              </button>
            </dd>
          </>
        )}
      </dl>
      {answerNode && <AnswerPanel node={answerNode} simulated={mode === 'simulated'} />}
      <Section
        title={mode === 'simulated' ? t('common.simulatedOutput') : t('common.output')}
        open={!answerNode || state.compiled.output !== null}
      >
        {answer ? (
          <ValueView name="output" value={answer.output} />
        ) : (
          <p className="hint">{t('results.outputPending')}</p>
        )}
        {answer?.error && <p className="callout error">{answer.error}</p>}
        {hasMockOutput && <p className="hint">{t('results.simulatedValuesHint')}</p>}
      </Section>
      {problemNodes.length > 0 && (
        <Section title={t('results.errors')}>
          <NodeLinks label={t('results.errors')} nodes={problemNodes} />
        </Section>
      )}
      <Section title={t('common.input')}>
        <ValueView name="input" value={input} />
      </Section>
      <HeaderValues header={state.header} />
      <Slot name="runResult.details" header={state.header} />
    </>
  )
}
