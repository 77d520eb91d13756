import type { Feature } from '../../state/feature.ts'
import { RunStatusBar } from './RunStatusBar.tsx'

export const runStatusFeature: Feature = { slots: { 'canvas.status': RunStatusBar } }
