import { Copy, Maximize2 } from 'lucide-react'
import { useDeferredValue, useState, type ReactNode } from 'react'
import type { RunNode } from '../../../core/log/run-node.ts'
import { stripReasoning } from '../../../formats/shared/model-reply.ts'
import { toText } from '../../../plan/expressions/template.ts'
import { ValueView } from '../../components/ValueView.tsx'
import { useNodeState, useRun, useRunSession, useShallow, useWorkspace } from '../../state/hooks.tsx'
import type { RunSession } from '../../state/run-session.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { StatusLabel } from '../../ui/status.tsx'
import { NodeLinks } from './NodeLinks.tsx'
import { Prose } from './Prose.tsx'
import './answer.css'

const MAX_PROSE_CHARACTERS = 200_000

/**
 * Shows the text of the plan's final `think` node at the cursor. For an incomplete answer, also lists the completed and
 * the missing nodes.
 */
export function AnswerPanel({ node, simulated }: { node: RunNode; simulated: boolean }): ReactNode {
  const workspace = useWorkspace()
  const { status, settled, output, text: streamedText, error, madeUp } = useNodeState(node)
  const [enlarged, setEnlarged] = useState(false)
  const text = useDeferredValue(status === 'done' ? toText(output) : stripReasoning(streamedText))
  const title = simulated ? t('results.simulatedAnswer') : t('common.answer')
  const body = text.length > MAX_PROSE_CHARACTERS ? <ValueView name="answer" value={text} /> : <Prose text={text} />
  const copyAnswer = (): void =>
    void navigator.clipboard.writeText(text).catch(workspace.notices.createErrorReporter(t('results.copyFailed')))
  return (
    <section className="answer" aria-label={title} aria-busy={!settled}>
      <div className="answer-head">
        <h3>{title}</h3>
        {status === 'running' && (
          <StatusLabel status="running" label={streamedText && !text ? t('results.reasoning') : t('results.writing')} />
        )}
        <span className="spacer" />
        {text && <IconButton icon={Copy} label={t('results.copyAnswer')} onClick={copyAnswer} />}
        {text && <IconButton icon={Maximize2} label={t('results.enlargeAnswer')} onClick={() => setEnlarged(true)} />}
      </div>
      {status === 'pending' && <p className="hint">{t('results.answerPending')}</p>}
      {text && body}
      {madeUp && <p className="hint">{t('results.simulatedAnswerHint')}</p>}
      {settled && status !== 'done' && (
        <p className={status === 'failed' ? 'callout error' : 'callout warning'}>
          {text ? t('results.answerTruncated') : t('results.noAnswer')} {error}
        </p>
      )}
      {settled && <PartialResults answer={node} isComplete={status === 'done'} />}
      {enlarged && (
        <Dialog
          title={title}
          wide
          onClose={() => setEnlarged(false)}
          buttons={<button onClick={() => setEnlarged(false)}>{t('common.close')}</button>}
        >
          {body}
        </Dialog>
      )}
    </section>
  )
}

/** Returns whether `node`'s result is missing from the answer. Race losers and untaken branches do not count. */
function isMissing(run: RunSession, node: RunNode): boolean {
  const { status, reason } = run.getNodeState(node)
  if (node.race?.winner || node.dropped || node.replan === 'applied') return false
  return status === 'failed' || status === 'cancelled' || reason === 'upstream_failed'
}

function PartialResults({ answer, isComplete }: { answer: RunNode; isComplete: boolean }): ReactNode {
  const run = useRunSession()!
  const filterSiblings = (predicate: (node: RunNode) => boolean): RunNode[] =>
    answer.scope.listNodes().filter((node) => node !== answer && predicate(node))
  const missing = useRun(useShallow(() => filterSiblings((node) => isMissing(run, node))))
  const completed = useRun(
    useShallow(() => (isComplete ? [] : filterSiblings((node) => run.getNodeState(node).status === 'done'))),
  )
  return [
    { label: t('results.partialResults'), nodes: completed },
    { label: isComplete ? t('results.writtenWithout') : t('results.missingResults'), nodes: missing },
  ].map(
    ({ label, nodes }) =>
      nodes.length > 0 && (
        <div key={label}>
          <h4>{label}</h4>
          <NodeLinks label={label} nodes={nodes} />
        </div>
      ),
  )
}
