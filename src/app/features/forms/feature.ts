import type { Feature } from '../../state/feature.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'
import { PlanForm } from './PlanForm.tsx'
import './forms.css'

/** The inspector's forms, which edit the plan, a node or an edge. */
export const formsFeature: Feature = {
  slots: {
    'inspector.planForm': PlanForm,
    'inspector.nodeForm': createLazyComponent(async () => (await import('./NodeForm.tsx')).NodeForm),
    'inspector.edgeForm': createLazyComponent(async () => (await import('./EdgeForm.tsx')).EdgeForm),
  },
}
