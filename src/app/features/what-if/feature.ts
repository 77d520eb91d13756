import type { Feature } from '../../state/feature.ts'
import { WhatIf } from './WhatIf.tsx'

export const whatIfFeature: Feature = { slots: { 'canvas.overlay': WhatIf } }
