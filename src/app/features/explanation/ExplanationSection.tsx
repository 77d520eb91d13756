import { Fragment, type ReactNode } from 'react'
import type { RunNode } from '../../../core/log/run-node.ts'
import { useExplanation } from '../../components/use-explanation.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { t, translateMessage } from '../../ui/i18n/translate.ts'

/** A longer chain is truncated in the middle. */
const MAX_CHAIN_LINKS = 8

export function ExplanationSection(): ReactNode {
  const explanation = useExplanation()
  if (!explanation) return null
  return (
    <div className="why" role="group" aria-label={t('debugger.why')}>
      {[explanation.outcome, explanation.start].map(
        (part, index) =>
          part && (
            <div key={index}>
              <p>{translateMessage(part.sentence)}</p>
              {part.chain.length > 1 && <CausalChain nodes={part.chain} />}
            </div>
          ),
      )}
    </div>
  )
}

function CausalChain({ nodes }: { nodes: readonly RunNode[] }): ReactNode {
  const workspace = useWorkspace()
  const visibleNodes =
    nodes.length > MAX_CHAIN_LINKS
      ? [...nodes.slice(0, MAX_CHAIN_LINKS / 2), null, ...nodes.slice(-MAX_CHAIN_LINKS / 2)]
      : nodes
  return (
    <p className="chain">
      {visibleNodes.map((node, index) => (
        <Fragment key={index}>
          {index > 0 && ' → '}
          {node ? (
            <button className="link" onClick={() => workspace.view.revealNode(node.id)}>
              <code>{node.id}</code>
            </button>
          ) : (
            '…'
          )}
        </Fragment>
      ))}
    </p>
  )
}
