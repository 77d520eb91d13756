export function downloadFile(name: string, chunks: readonly (string | Blob)[]): void {
  const href = URL.createObjectURL(new Blob([...chunks], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

export function toFileName(title: unknown, extension: string): string {
  const stem =
    typeof title === 'string'
      ? title
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]+/gu, '-')
          .slice(0, 50)
          .replace(/^-|-$/g, '')
      : ''
  return `${stem || 'plan'}.${extension}`
}
