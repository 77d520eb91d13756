import { Sparkles } from 'lucide-react'
import type { Feature } from '../../state/feature.ts'
import { Planning } from '../../state/planner/planning.ts'
import { PROMPT_INPUT_ID, PromptBar } from './PromptBar.tsx'
import { RevisionBadge } from './RevisionBadge.tsx'

export const plannerFeature: Feature = {
  commands: {
    prompt: {
      label: 'shell.writePrompt',
      icon: Sparkles,
      keys: ['t'],
      isTargetShown: null,
      perform: () => document.getElementById(PROMPT_INPUT_ID)?.focus(),
    },
  },
  slots: { 'main.header': PromptBar, 'card.indicators': RevisionBadge },
  // `Planning` records the answers of runs, so it must exist before the first one.
  activate: (workspace) => void workspace.getExtension(Planning),
}
