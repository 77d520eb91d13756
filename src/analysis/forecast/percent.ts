export function formatPercent(fraction: number): string {
  // A rare failure must not be rounded to 0%.
  if (fraction > 0 && fraction < 0.001) return '<0.1%'
  return fraction < 1 && fraction > 0.999 ? '>99.9%' : `${Number((fraction * 100).toFixed(1))}%`
}
