import type { Feature } from '../../state/feature.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'
import { OriginTags } from './OriginTags.tsx'

/** Shows the origin of a run, and the import notes and span data of a trace. */
export const traceDetailsFeature: Feature = {
  slots: {
    'canvas.runTags': OriginTags,
    'nodeResult.details': createLazyComponent(async () => (await import('./TraceDetails.tsx')).SpanDetails),
    'runResult.details': createLazyComponent(async () => (await import('./TraceDetails.tsx')).ImportNotes),
  },
}
