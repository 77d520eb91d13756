import type { Feature } from '../../state/feature.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'
import { PlaybackControls } from './PlaybackControls.tsx'
import '../../components/panels.css'
import './timeline.css'

/** The playback controls, the Gantt chart and the event list. */
export const timelineFeature: Feature = {
  drawerPanels: {
    gantt: {
      label: 'timeline.gantt',
      Content: createLazyComponent(async () => (await import('./Gantt.tsx')).Gantt),
      needsRun: true,
    },
    events: {
      label: 'timeline.events',
      Content: createLazyComponent(async () => (await import('./EventList.tsx')).EventList),
      needsRun: true,
    },
  },
  slots: { 'drawer.controls': PlaybackControls },
}
