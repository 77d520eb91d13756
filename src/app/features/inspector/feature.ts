import type { Feature } from '../../state/feature.ts'
import { Inspector } from './Inspector.tsx'
import '../../components/panels.css'
import './inspector.css'

/** The inspector, with the results of a run and its nodes. Other features provide its forms and controls. */
export const resultInspectorFeature: Feature = { slots: { inspector: Inspector } }
