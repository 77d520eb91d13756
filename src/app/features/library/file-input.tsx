import type { ReactNode } from 'react'
import { isTyping } from '../../components/event-filters.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { openFile } from '../../state/library/open-file.ts'
import type { Workspace } from '../../state/workspace.ts'

const FILE_INPUT_ID = 'file-input'

function openFirstFile(workspace: Workspace, files: FileList | null): void {
  const file = files?.[0]
  if (file) void openFile(workspace, file, file.name)
}

export function FileInput(): ReactNode {
  const workspace = useWorkspace()
  return (
    <input
      id={FILE_INPUT_ID}
      type="file"
      hidden
      onChange={({ target }) => {
        openFirstFile(workspace, target.files)
        target.value = ''
      }}
    />
  )
}

export function showFilePicker(): void {
  document.getElementById(FILE_INPUT_ID)!.click()
}

/** Makes the whole page a drop target, and opens a dropped file. */
export function addDropListeners(workspace: Workspace): void {
  const allowDrop = (event: DragEvent): void => {
    // Text dragged over a text input is left to the browser's default handling.
    if (!isTyping(event) || event.dataTransfer?.types.includes('Files')) event.preventDefault()
  }
  const openDroppedFile = (event: DragEvent): void => {
    if (!event.dataTransfer?.files.length) return
    event.preventDefault()
    openFirstFile(workspace, event.dataTransfer.files)
  }
  addEventListener('dragover', allowDrop, { signal: workspace.signal })
  addEventListener('drop', openDroppedFile, { signal: workspace.signal })
}
