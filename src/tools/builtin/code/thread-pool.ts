import { ToolError } from '../../../runtime/tool.ts'
import type { ScriptRequest } from './sandbox.ts'
import { spawnThread, type ScriptThread } from './script-thread.ts'
import type { ThreadMessage } from './code.worker.ts'

const TIME_LIMIT_MS = 2000
/** Twice a run's default concurrency. Further scripts are queued, and the time limit bounds their wait. */
const MAX_THREAD_COUNT = 32
const TICK_MS = 25
/** A longer interval between ticks means that this thread was blocked, and a result may be queued behind the timer. */
const MAX_TICK_MS = 250
/** The pool grows when a script has been queued for this many ticks. Short scripts share one thread. */
const MAX_QUEUED_TICKS = 2

interface Task extends PromiseWithResolvers<string> {
  request: ScriptRequest
  queuedTicks: number
  /** The task's estimated CPU time. Undefined until its input is loaded. */
  usedMs?: number
}

interface PoolEntry {
  thread: ScriptThread
  isReady: boolean
  task?: Task | undefined
}

const entries = new Set<PoolEntry>()
/** In FIFO order. */
const queue = new Set<Task>()
/** Runs while any task is pending, which keeps the process alive. */
let ticker: ReturnType<typeof setInterval> | undefined
let lastTickAt = 0

/** Runs a script on a pooled thread, and returns its result as JSON text. Aborting `signal` terminates the thread. */
export async function runScript(request: ScriptRequest, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted()
  const task: Task = { request, queuedTicks: 0, ...Promise.withResolvers<string>() }
  const abortTask = (): void => cancelTask(task, signal.reason)
  signal.addEventListener('abort', abortTask)
  queue.add(task)
  dispatchTasks()
  return task.promise.finally(() => signal.removeEventListener('abort', abortTask))
}

function dispatchTasks(): void {
  if (entries.size === 0 && queue.size > 0) addThread()
  let idleCount = 0
  for (const entry of entries) {
    if (!entry.isReady || entry.task) continue
    const [task] = queue
    if (task) {
      queue.delete(task)
      entry.task = task
      entry.thread.postMessage(task.request)
    } else if (++idleCount > getCoreCount()) removeThread(entry)
  }
  if (queue.size === 0 && ![...entries].some(({ task }) => task)) {
    clearInterval(ticker)
    ticker = undefined
  } else if (!ticker) {
    lastTickAt = performance.now()
    ticker = setInterval(handleTick, TICK_MS)
  }
}

function addThread(): void {
  try {
    const entry: PoolEntry = { thread: spawnThread((message) => handleMessage(entry, message)), isReady: false }
    entries.add(entry)
  } catch (error) {
    rejectQueueIfNoThreads(createCrashError((error as Error).message))
  }
}

function removeThread(entry: PoolEntry): void {
  entries.delete(entry)
  entry.thread.terminate()
}

function handleMessage(entry: PoolEntry, message: ThreadMessage): void {
  if (!entries.has(entry)) return
  const { task } = entry
  if (message.type === 'ready') entry.isReady = true
  else if (message.type === 'started') task!.usedMs = 0
  else if (message.type === 'crashed') {
    removeThread(entry)
    task?.reject(createCrashError(message.message))
    if (!entry.isReady) rejectQueueIfNoThreads(createCrashError(message.message))
  } else {
    entry.task = undefined
    if (message.type === 'output') task!.resolve(message.outputJson)
    else task!.reject(new ToolError(message.message, { permanent: true }))
  }
  dispatchTasks()
}

function createCrashError(reason: string): Error {
  return new Error(`The thread for code nodes failed: ${reason}`)
}

function rejectQueueIfNoThreads(error: Error): void {
  if (entries.size > 0) return
  for (const task of queue) task.reject(error)
  queue.clear()
}

function cancelTask(task: Task, reason: unknown): void {
  if (!queue.delete(task)) for (const entry of entries) if (entry.task === task) removeThread(entry)
  task.reject(reason)
  dispatchTasks()
}

function handleTick(): void {
  const now = performance.now()
  enforceTimeLimit(Math.min(now - lastTickAt, MAX_TICK_MS))
  lastTickAt = now
  growPool()
}

/** With more busy threads than cores, each script is charged only its share of `elapsedMs`. */
function enforceTimeLimit(elapsedMs: number): void {
  const busyEntries = [...entries].filter(({ isReady, task }) => task || !isReady)
  const chargedMs = elapsedMs * Math.min(1, getCoreCount() / busyEntries.length)
  for (const { task } of busyEntries)
    if (task?.usedMs !== undefined && (task.usedMs += chargedMs) > TIME_LIMIT_MS)
      cancelTask(
        task,
        new ToolError(`The code exceeded its time limit of ${TIME_LIMIT_MS / 1000} s.`, { permanent: true }),
      )
}

/** Grows the pool to at most twice its size while scripts are queued behind slow ones. */
function growPool(): void {
  const [oldestTask] = queue
  if (!oldestTask || [...entries].some(({ isReady }) => !isReady)) return
  if (++oldestTask.queuedTicks < MAX_QUEUED_TICKS) return
  const addedCount = Math.min(queue.size, entries.size, MAX_THREAD_COUNT - entries.size)
  for (let index = 0; index < addedCount; index++) addThread()
}

function getCoreCount(): number {
  return navigator.hardwareConcurrency
}
