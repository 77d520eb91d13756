import type { Feature } from '../../state/feature.ts'
import { NodeProblemList, ProblemCountBadge, ProblemList } from './ProblemList.tsx'
import './problems.css'

/** Lists the plan's problems with their fixes, in the drawer and in each node's form. */
export const problemsFeature: Feature = {
  drawerPanels: { problems: { label: 'shell.problems', Content: ProblemList, Badge: ProblemCountBadge } },
  slots: { 'nodeForm.header': NodeProblemList },
}
