import { canvasFeature, canvasPreferencesFeature } from '../features/canvas/feature.ts'
import { debuggerFeature } from '../features/debugger/feature.ts'
import { editingFeature } from '../features/editing/feature.tsx'
import { explanationFeature } from '../features/explanation/feature.ts'
import { forecastFeature } from '../features/forecast/feature.ts'
import { formsFeature } from '../features/forms/feature.ts'
import { importExportFeature } from '../features/import-export/feature.tsx'
import { resultInspectorFeature } from '../features/inspector/feature.ts'
import { libraryFeature } from '../features/library/feature.tsx'
import { paletteFeature } from '../features/palette/feature.tsx'
import { plannerFeature } from '../features/planner/feature.ts'
import { presentationFeature } from '../features/presentation/feature.tsx'
import { problemsFeature } from '../features/problems/feature.ts'
import { runsFeature } from '../features/runs/feature.ts'
import { runStatusFeature } from '../features/runs/status-feature.ts'
import { settingsFeature } from '../features/settings/feature.tsx'
import { sourceFeature } from '../features/source/feature.tsx'
import { timelineFeature } from '../features/timeline/feature.ts'
import { traceDetailsFeature } from '../features/traces/details-feature.ts'
import { tracesFeature } from '../features/traces/feature.ts'
import { whatIfFeature } from '../features/what-if/feature.ts'
import type { Feature } from '../state/feature.ts'

/** The order determines that of the commands in the palette, the drawer's tabs and the components in each slot. */
export const EDITOR_FEATURES: readonly Feature[] = [
  resultInspectorFeature,
  formsFeature,
  explanationFeature,
  timelineFeature,
  runStatusFeature,
  runsFeature,
  debuggerFeature,
  editingFeature,
  importExportFeature,
  paletteFeature,
  plannerFeature,
  canvasFeature,
  sourceFeature,
  canvasPreferencesFeature,
  presentationFeature,
  libraryFeature,
  whatIfFeature,
  forecastFeature,
  problemsFeature,
  traceDetailsFeature,
  tracesFeature,
  settingsFeature,
]
