import { useEffect, useEffectEvent, useState } from 'react'

/**
 * Passes files dropped anywhere in the window to `onFiles`, before the page's handler can open them as plans. Returns
 * whether a drag is in progress.
 */
export function useFileDrop(onFiles: (files: File[]) => void): boolean {
  const [isDragging, setIsDragging] = useState(false)
  const onDrop = useEffectEvent((event: DragEvent) => {
    setIsDragging(false)
    if (!event.dataTransfer?.files.length) return
    event.preventDefault()
    event.stopImmediatePropagation()
    onFiles([...event.dataTransfer.files])
  })
  useEffect(() => {
    const controller = new AbortController()
    const options = { capture: true, signal: controller.signal }
    addEventListener('drop', (event) => onDrop(event), options)
    addEventListener('dragover', () => setIsDragging(true), options)
    addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? setIsDragging(false), options)
    return () => controller.abort()
  }, [])
  return isDragging
}
