import { canvasFeature } from '../features/canvas/feature.ts'
import { explanationFeature } from '../features/explanation/feature.ts'
import { resultInspectorFeature } from '../features/inspector/feature.ts'
import { replayFeature } from '../features/replay/feature.tsx'
import { runStatusFeature } from '../features/runs/status-feature.ts'
import { timelineFeature } from '../features/timeline/feature.ts'
import { traceDetailsFeature } from '../features/traces/details-feature.ts'
import type { Feature } from '../state/feature.ts'

/** The features of an exported HTML replay. None of them edits or runs a plan. */
export const VIEWER_FEATURES: readonly Feature[] = [
  replayFeature,
  canvasFeature,
  runStatusFeature,
  resultInspectorFeature,
  explanationFeature,
  timelineFeature,
  traceDetailsFeature,
]
