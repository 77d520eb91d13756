/** Formats `timestamp` as a time if it is today, and as a date otherwise. */
export function formatShortTime(timestamp: string | number): string {
  const date = new Date(timestamp)
  const isToday = date.toDateString() === new Date().toDateString()
  return date.toLocaleString(
    document.documentElement.lang,
    isToday ? { timeStyle: 'short', hourCycle: 'h23' } : { month: 'short', day: 'numeric' },
  )
}
