/** Integers are counts and are printed exactly. Other numbers get three significant digits. */
export type TableCell = string | number

function formatCell(cell: TableCell): string {
  if (typeof cell === 'string') return cell
  const digits = Number.isInteger(cell) ? {} : { minimumSignificantDigits: 3, maximumSignificantDigits: 3 }
  return cell.toLocaleString('en', digits)
}

/** Prints a titled Markdown table as Prettier would format it, for docs/speed.md. */
export function printTable(title: string, headers: readonly string[], rows: readonly (readonly TableCell[])[]): void {
  const columns = headers.map((header, index) => {
    const cells = rows.map((row) => formatCell(row[index]!))
    const width = Math.max(3, header.length, ...cells.map((cell) => cell.length))
    return cells.every((cell) => /^[\d–]/.test(cell))
      ? [header, `${'-'.repeat(width - 1)}:`, ...cells].map((cell) => cell.padStart(width))
      : [header, '-'.repeat(width), ...cells].map((cell) => cell.padEnd(width))
  })
  const lines = columns[0]!.map((_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`)
  console.log(`\n## ${title}\n\n${lines.join('\n')}`)
}
