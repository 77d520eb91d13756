import quickJsVariant from '@jitl/quickjs-wasmfile-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core'
import type { QuickJSContext, QuickJSHandle, QuickJSWASMModule } from 'quickjs-emscripten-core'
import { formatMegabytes } from '../../../plan/values/limits.ts'
import { describeNonJson } from '../../../plan/values/non-json.ts'

export interface ScriptRequest {
  source: string
  /** `{ params, names, values }`: the names of all dependencies, and the values of those that `source` reads. */
  inputJson: string
}

export type ScriptResult = { type: 'output'; outputJson: string } | { type: 'error'; message: string }

const MAX_MEMORY_BYTES = 128 * 1024 * 1024
const MAX_STACK_BYTES = 128 * 1024
const WASM_PAGE_BYTES = 65_536
/** The minimum that the engine's module declares. */
const INITIAL_PAGE_COUNT = 256
/** The engine's module addresses 2 GB. */
const MAX_PAGE_COUNT = 32_768
/** A longer input runs in a dedicated engine, with memory for the input in addition to `MAX_MEMORY_BYTES`. */
const MAX_SMALL_INPUT_LENGTH = 256 * 1024
/** Covers the UTF-8 copy, the JSON text and the parsed values. */
const BYTES_PER_INPUT_CHARACTER = 16

/** Runs in the sandbox. It defines the script's globals, and returns the function that serializes its result. */
const PRELUDE = `(inputJson) => {
  const { params, names, values } = JSON.parse(inputJson)
  const upstream = {}
  for (const name of names) {
    const get = () => { throw new ReferenceError('Read this dependency as upstream["' + name + '"]') }
    const field = Object.hasOwn(values, name) ? { value: values[name], writable: true } : { get }
    Object.defineProperty(upstream, name, { ...field, enumerable: true, configurable: true })
  }
  Object.assign(globalThis, { params, upstream })
  const describeNonJson = ${describeNonJson}
  return (result) => JSON.stringify(result, function (key, value) {
    const description = describeNonJson(value, value === null ? this[key] : value)
    if (description) throw new TypeError('The result' + (key && ' at "' + key + '"') + ' is ' + description + ', which is not JSON')
    return value
  }) ?? 'null'
}`

interface Engine {
  module: QuickJSWASMModule
  memory: WebAssembly.Memory
}

let idleEngine: Engine | undefined

async function createEngine(extraBytes: number): Promise<Engine> {
  // This build does not enforce QuickJS's memory limit, so the WebAssembly memory is capped instead.
  const maximum = Math.min(Math.ceil((MAX_MEMORY_BYTES + extraBytes) / WASM_PAGE_BYTES), MAX_PAGE_COUNT)
  const memory = new WebAssembly.Memory({ initial: INITIAL_PAGE_COUNT, maximum })
  return { module: await newQuickJSWASMModuleFromVariant(newVariant(quickJsVariant, { wasmMemory: memory })), memory }
}

export async function preloadEngine(): Promise<void> {
  idleEngine ??= await createEngine(0)
}

/** Blocks the thread while the script runs. `onStart` is called once the input is loaded. */
export async function evaluateScript({ source, inputJson }: ScriptRequest, onStart: () => void): Promise<ScriptResult> {
  const extraBytes = inputJson.length > MAX_SMALL_INPUT_LENGTH ? inputJson.length * BYTES_PER_INPUT_CHARACTER : 0
  const engine = (!extraBytes && idleEngine) || (await createEngine(extraBytes))
  // Exhausting memory or stack can corrupt the engine, so it is reused only after a success.
  if (!extraBytes) idleEngine = undefined
  try {
    const runtime = engine.module.newRuntime({ maxStackSizeBytes: MAX_STACK_BYTES })
    const context = runtime.newContext()
    const prelude = evaluateSource(context, PRELUDE, 'prelude')
    const serialize = callAndDispose(context, prelude, context.newString(inputJson))
    onStart()
    const result = evaluateSource(context, wrapSource(context, source), 'source')
    const outputJson = callAndDispose(context, serialize, result).consume(context.getString)
    context.dispose()
    runtime.dispose()
    // WebAssembly memory never shrinks.
    if (!extraBytes && engine.memory.buffer.byteLength === INITIAL_PAGE_COUNT * WASM_PAGE_BYTES) idleEngine = engine
    return { type: 'output', outputJson }
  } catch (error) {
    return { type: 'error', message: describeError(error) }
  }
}

function evaluateSource(context: QuickJSContext, source: string, fileName: string): QuickJSHandle {
  return context.unwrapResult(context.evalCode(source, fileName, { type: 'global' }))
}

function callAndDispose(context: QuickJSContext, callee: QuickJSHandle, argument: QuickJSHandle): QuickJSHandle {
  const result = context.unwrapResult(context.callFunction(callee, context.undefined, argument))
  callee.dispose()
  argument.dispose()
  return result
}

/** Tries `source` as an expression (so that `{ a: 1 }` is not a block), then as a script, then as a function body. */
function wrapSource(context: QuickJSContext, source: string): string {
  const isValidScript = (script: string): boolean => {
    const compiled = context.evalCode(script, 'source', { type: 'global', compileOnly: true })
    compiled.dispose()
    return !compiled.error
  }
  return [`(${source.replace(/;\s*$/, '')}\n)`, source].find(isValidScript) ?? `(function () {${source}\n})()`
}

function describeError(error: unknown): string {
  const { name, message, cause } = error as { name: string; message: string; cause?: { stack?: string } | null }
  // The engine throws null if it has no memory left to allocate an error.
  if (/out of memory/i.test(message) || cause === null)
    return `The code exceeded its memory limit of ${formatMegabytes(MAX_MEMORY_BYTES)}.`
  const line = /source:(\d+)/.exec(cause?.stack ?? '')?.[1]
  return `${name === 'QuickJSUnwrapError' ? 'The code threw' : name}: ${message}${line ? ` (line ${line})` : ''}`
}
