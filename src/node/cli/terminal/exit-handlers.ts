const exitHandlers: (() => Promise<void>)[] = []

export function registerExitHandler(handler: () => Promise<void>): void {
  exitHandlers.push(handler)
}

/** Runs each registered handler once, and ignores rejections. */
export async function runExitHandlers(): Promise<void> {
  await Promise.allSettled(exitHandlers.splice(0).map((handler) => handler()))
}
