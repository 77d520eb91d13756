import type { Feature } from '../../state/feature.ts'
import { ConnectButton } from './ConnectButton.tsx'

/** Shows how to connect a program that sends its runs or traces to the page. */
export const tracesFeature: Feature = { slots: { 'sidebar.bottom': ConnectButton } }
