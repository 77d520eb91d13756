import { lazy, Suspense, type ReactNode } from 'react'
import type { Feature } from '../../state/feature.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { ImportBatchStore } from '../../state/library/import-batch.ts'
import { IMPORT_EXPORT_COMMANDS } from './commands.ts'
import { ExportMenu } from './ExportMenu.tsx'

const LazyChooseDialog = lazy(async () => ({ default: (await import('./ChooseDialog.tsx')).ChooseDialog }))

function OpenChooseDialog(): ReactNode {
  const isOpen = useStoreState(useWorkspace().getExtension(ImportBatchStore), ({ isChooserOpen }) => isChooserOpen)
  return <Suspense>{isOpen && <LazyChooseDialog />}</Suspense>
}

export const importExportFeature: Feature = {
  commands: IMPORT_EXPORT_COMMANDS,
  slots: { 'toolbar.end': ExportMenu, overlay: OpenChooseDialog },
}
