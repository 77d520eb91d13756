import { CircleAlert, CircleX } from 'lucide-react'
import type { ReactNode } from 'react'
import { isError, type Problem } from '../../../plan/problem.ts'
import { applyFix, describeFix, listFixes } from '../../editing/fixes.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { createMoveKeysAction } from '../../state/editing/inline-keys.ts'
import { usePlan, useView, useWorkspace } from '../../state/hooks.tsx'
import { t, translateMessage } from '../../ui/i18n/translate.ts'

const MAX_VISIBLE_PROBLEMS = 200

/** Returns the plan's problems, errors first. `unknown_tool` is included only in real mode. */
function useProblems(): Problem[] {
  const problems = usePlan(({ checked }) => checked.problems)
  const isRealMode = useView(({ mode }) => mode === 'real')
  return problems
    .filter(({ code }) => isRealMode || code !== 'unknown_tool')
    .toSorted((a, b) => Number(isError(b)) - Number(isError(a)))
}

export function ProblemList(): ReactNode {
  const problems = useProblems()
  if (problems.length === 0) return <p className="empty">{t('problems.empty')}</p>
  return (
    <ul className="problems">
      {problems.slice(0, MAX_VISIBLE_PROBLEMS).map((problem, index) => (
        <ProblemRow key={index} problem={problem} showsNodeId />
      ))}
      {problems.length > MAX_VISIBLE_PROBLEMS && (
        <li className="hint">{t('common.moreCount', { count: problems.length - MAX_VISIBLE_PROBLEMS })}</li>
      )}
    </ul>
  )
}

/** The problem count in the drawer's tab. */
export function ProblemCountBadge(): ReactNode {
  const problemCount = useProblems().length
  const hasErrors = usePlan(({ checked }) => checked.problems.some(isError))
  return problemCount > 0 && <span className={hasErrors ? 'count error' : 'count'}>{problemCount}</span>
}

/** Lists the problems of node `id`, except schema and expression errors, which are shown under their field. */
export function NodeProblemList({ id }: { id: string }): ReactNode {
  const problems = useProblems().filter(
    ({ node, code }) => node === id && code !== 'schema' && code !== 'bad_expression',
  )
  return (
    problems.length > 0 && (
      <ul className="problems">
        {problems.map((problem, index) => (
          <ProblemRow key={index} problem={problem} />
        ))}
      </ul>
    )
  )
}

function ProblemRow({ problem, showsNodeId }: { problem: Problem; showsNodeId?: boolean }): ReactNode {
  const workspace = useWorkspace()
  const { node } = problem
  const fixes = listFixes(
    problem,
    usePlan(({ draft }) => draft),
  )
  const showNode = (): void => {
    workspace.view.setShowing('plan')
    workspace.view.revealNode(node!)
  }
  return (
    <li className="problem">
      {isError(problem) ? (
        <CircleX size={14} className="status-icon status-failed" aria-label={t('common.error')} />
      ) : (
        <CircleAlert size={14} className="status-icon status-degraded" aria-label={t('problems.warning')} />
      )}
      <div>
        {showsNodeId && node !== null && (
          <button className="link" onClick={showNode}>
            <code>{node}</code>
          </button>
        )}
        <span>{translateMessage(problem)}</span>
        {problem.code === 'key_in_plan' && (
          <button className="small" onClick={createMoveKeysAction(workspace).run}>
            {createMoveKeysAction(workspace).label}
          </button>
        )}
        {fixes.map((fix) => (
          <button
            key={describeFix(fix)}
            className="small"
            onClick={() => editPlan(workspace, (draft) => applyFix(draft, fix))}
          >
            {describeFix(fix)}
          </button>
        ))}
      </div>
    </li>
  )
}
