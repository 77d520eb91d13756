import { Activity, Braces, FileImage, FilePlay, Image, List, Workflow } from 'lucide-react'
import type { Command } from '../../state/feature.ts'
import { ImportBatchStore } from '../../state/library/import-batch.ts'
import { isCanvasShown, isRunShown } from '../../state/visibility.ts'

const loadFileExporters = (): Promise<typeof import('./export-files.ts')> => import('./export-files.ts')
const loadPictureExporters = (): Promise<typeof import('./export-picture.tsx')> => import('./export-picture.tsx')

export const IMPORT_EXPORT_COMMANDS: Record<string, Command> = {
  choose: {
    label: 'files.chooseFromLastFile',
    icon: List,
    isTargetShown: null,
    isEnabled: (workspace) => workspace.getExtension(ImportBatchStore).state.batch !== undefined,
    perform: (workspace) => workspace.getExtension(ImportBatchStore).setChooserOpen(true),
  },
  exportPng: {
    label: 'files.exportPng',
    icon: Image,
    isTargetShown: isCanvasShown,
    perform: async (workspace) => (await loadPictureExporters()).exportPng(workspace),
  },
  exportSvg: {
    label: 'files.exportSvg',
    icon: FileImage,
    isTargetShown: isCanvasShown,
    perform: async (workspace) => (await loadPictureExporters()).exportSvg(workspace),
  },
  exportMermaid: {
    label: 'files.exportMermaid',
    icon: Workflow,
    isTargetShown: isCanvasShown,
    perform: async (workspace) => (await loadFileExporters()).exportMermaid(workspace),
  },
  exportReplay: {
    label: 'files.exportReplay',
    icon: FilePlay,
    isTargetShown: isRunShown,
    perform: async (workspace) => (await loadFileExporters()).exportReplay(workspace),
  },
  exportOtlp: {
    label: 'files.exportOtlp',
    icon: Activity,
    isTargetShown: isRunShown,
    perform: async (workspace) => (await loadFileExporters()).exportOtlp(workspace, false),
  },
  exportSchema: {
    label: 'files.exportSchema',
    icon: Braces,
    isTargetShown: null,
    perform: async () => (await loadFileExporters()).exportSchema(),
  },
}
