import { lazy } from 'react'
import type { Feature } from '../../state/feature.ts'
import { RUN_COMMANDS } from './commands.ts'
import { ConsentGate } from './ConsentGate.tsx'
import { RunControlBar } from './RunControlBar.tsx'
import { RunHistoryList } from './RunHistoryList.tsx'
import { RunStatusActions } from './RunStatusActions.tsx'

/** Starts and controls runs, and lists the stored ones. */
export const runsFeature: Feature = {
  commands: RUN_COMMANDS,
  dialogs: {
    input: {
      Content: lazy(async () => ({ default: (await import('./InputDialog.tsx')).InputDialog })),
      closesOn: 'switch',
    },
  },
  slots: {
    'toolbar.center': RunControlBar,
    'sidebar.bottom': RunHistoryList,
    'canvas.runActions': RunStatusActions,
    overlay: ConsentGate,
  },
}
