import { lazy } from 'react'
import type { Feature } from '../../state/feature.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'
import { DEBUGGER_COMMANDS } from './commands.ts'
import { DebugIndicators } from './DebugIndicators.tsx'
import { Decision } from './Decision.tsx'
import { PinsToolbar } from './PinsToolbar.tsx'
import '../../components/panels.css'
import './debugger.css'

/** Breakpoints, pins, interventions, the console, and the dialogs that fork, rerun and compare. */
export const debuggerFeature: Feature = {
  commands: DEBUGGER_COMMANDS,
  drawerPanels: {
    console: {
      label: 'shell.console',
      Content: createLazyComponent(async () => (await import('./Console.tsx')).Console),
      needsRun: true,
    },
  },
  dialogs: {
    fork: { Content: lazy(async () => ({ default: (await import('./ForkDialog.tsx')).ForkDialog })), closesOn: 'edit' },
    solo: {
      Content: lazy(async () => ({ default: (await import('./SoloDialog.tsx')).SoloDialog })),
      closesOn: 'switch',
    },
    compare: {
      Content: lazy(async () => ({ default: (await import('./CompareDialog.tsx')).CompareDialog })),
      closesOn: 'switch',
    },
  },
  slots: {
    'canvas.bar': PinsToolbar,
    'card.indicators': DebugIndicators,
    'card.decision': Decision,
    'node.debugSettings': createLazyComponent(async () => (await import('./DebugSection.tsx')).DebugSection),
    'nodeResult.interventions': createLazyComponent(async () => (await import('./HeldPanel.tsx')).HeldPanel),
    'nodeResult.decision': Decision,
  },
}
