import { FileDown, FilePlus, FolderOpen, Link, Trash2 } from 'lucide-react'
import { reportIfPlanHasKeys } from '../../state/editing/inline-keys.ts'
import type { Feature } from '../../state/feature.ts'
import { deletePlan, openDraft } from '../../state/library/open-plan.ts'
import { downloadPlan } from '../../state/library/plan-export.ts'
import { copyShareLink } from '../../state/library/share-link.ts'
import { isPlanShown } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { addDropListeners, FileInput, showFilePicker } from './file-input.tsx'
import { FileStatus } from './FileStatus.tsx'
import { LibraryMenu } from './LibraryMenu.tsx'
import { PlanTitle } from './PlanTitle.tsx'
import { SaveWarnings } from './SaveWarnings.tsx'

export const libraryFeature: Feature = {
  commands: {
    share: { label: 'shell.copyLink', icon: Link, isTargetShown: isPlanShown, perform: copyShareLink },
    newPlan: {
      label: 'shell.newPlan',
      icon: FilePlus,
      isTargetShown: null,
      perform: (workspace) => openDraft(workspace, { version: 1, name: t('common.untitled'), nodes: [] }),
    },
    open: {
      label: 'shell.openFile',
      icon: FolderOpen,
      keys: ['mod+o'],
      worksInTextInput: true,
      isTargetShown: null,
      perform: showFilePicker,
    },
    savePlan: {
      label: 'shell.savePlan',
      icon: FileDown,
      keys: ['mod+s'],
      worksInTextInput: true,
      isTargetShown: isPlanShown,
      perform: (workspace) => reportIfPlanHasKeys(workspace) || downloadPlan(workspace),
    },
    deletePlan: {
      label: 'shell.deletePlan',
      icon: Trash2,
      isTargetShown: isPlanShown,
      isEnabled: ({ plan, saveStatus }) => !saveStatus.isFilePlan(plan.state.id),
      perform: deletePlan,
    },
  },
  slots: {
    'toolbar.start': () => (
      <>
        <LibraryMenu />
        <PlanTitle />
        <FileStatus />
        <FileInput />
      </>
    ),
    notices: SaveWarnings,
  },
  activate: addDropListeners,
}
