import { Magnet, Map, Maximize } from 'lucide-react'
import type { Feature } from '../../state/feature.ts'
import { CanvasView } from './Canvas.tsx'
import './canvas.css'
import './overview/overview.css'

export const canvasFeature: Feature = {
  commands: {
    fit: {
      label: 'canvas.fitToView',
      icon: Maximize,
      keys: ['f'],
      isTargetShown: null,
      perform: ({ view }) => view.fitViewport(),
    },
  },
  slots: { 'main.view': CanvasView },
}

export const canvasPreferencesFeature: Feature = {
  commands: {
    minimap: {
      label: 'canvas.minimap',
      icon: Map,
      keys: ['m'],
      isTargetShown: null,
      isChecked: ({ settings }) => settings.state.minimap,
      perform: ({ settings }) => settings.setPreferences({ minimap: !settings.state.minimap }),
    },
    snap: {
      label: 'shell.snapToGrid',
      icon: Magnet,
      isTargetShown: null,
      isChecked: ({ settings }) => settings.state.snap,
      perform: ({ settings }) => settings.setPreferences({ snap: !settings.state.snap }),
    },
  },
}
