import type { Feature } from '../../state/feature.ts'
import { ExplanationSection } from './ExplanationSection.tsx'
import './explanation.css'

/** Explains the state of the selected node. */
export const explanationFeature: Feature = { slots: { 'nodeResult.explanation': ExplanationSection } }
