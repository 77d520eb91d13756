import type { Feature } from '../../state/feature.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'
import { HeatOverlay } from './HeatOverlay.tsx'
import './forecast.css'

/** The forecast panel, and its heat map on the canvas. */
export const forecastFeature: Feature = {
  drawerPanels: {
    forecast: {
      label: 'forecast.title',
      Content: createLazyComponent(async () => (await import('./ForecastPanel.tsx')).ForecastPanel),
      isTall: true,
    },
  },
  slots: { 'card.overlay': HeatOverlay },
}
