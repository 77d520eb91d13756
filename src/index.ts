import { simulateFromRuns as calibrateSimulation } from './analysis/forecast/calibrate.ts'
import { findCriticalPath } from './analysis/causality/critical-path.ts'
import {
  computeForecast,
  type Forecast,
  type ForecastOptions as SamplingOptions,
} from './analysis/forecast/forecast.ts'
import {
  createForkState,
  previewFork as previewForkRequest,
  type ForkPreview,
  type ForkRequest,
} from './analysis/fork/fork.ts'
import { DEFAULT_FORECAST_RUNS } from './analysis/forecast/limits.ts'
import { createDiffReport, createWhyReport, type DiffReport, type WhyReport } from './analysis/reports.ts'
import { compileAnyPlan as compilePlan } from './formats/interchange.ts'
import { readRun } from './formats/run-file/run-file.ts'
import { RunHistory } from './core/log/history.ts'
import type { RunState } from './core/log/run-state.ts'
import { summarizeRun, type RunSummary } from './core/log/summary.ts'
import type { Plan, Simulate } from './plan/schema.ts'
import {
  beginRun,
  createRunState,
  resumeRun,
  type ResumeOptions as RuntimeResumeOptions,
  type StartOptions,
} from './runtime/run.ts'
import { addBuiltinTools } from './planner/add-builtin-tools.ts'
import type { BuiltinToolOptions } from './tools/builtins.ts'
import { launchObservedRun, type ObservedRun as Run, type PageStreamOptions } from './telemetry/observed-run.ts'
import { applyRecording } from './runtime/recordings/playback.ts'
import { assertAllCallsUsed } from './runtime/recordings/unused-calls.ts'

export interface RunOptions extends StartOptions, BuiltinToolOptions, PageStreamOptions {
  /**
   * The text of a run file to replay. Each call returns its recorded reply on a virtual clock, and no tool is called.
   */
  recording?: string | undefined
}
export type ResumeOptions = RuntimeResumeOptions & BuiltinToolOptions & PageStreamOptions
export type ForecastOptions = Partial<Omit<SamplingOptions, 'defaultModel'>> & BuiltinToolOptions
export interface ForkOptions extends ResumeOptions, Omit<ForkRequest, 'plan' | 'at' | 'repeatFrom'> {
  /** A modified plan to use instead of the source run's plan. */
  plan?: Plan | string | object | undefined
  /** A time in milliseconds. Nodes that had not finished by this time run again. */
  at?: number | undefined
}

/**
 * Runs `plan`. Throws a `PlanError`, before any node starts, if `plan` is invalid or a real run needs a missing tool.
 */
export function run(plan: Plan | string | object, options: RunOptions = {}): Run {
  const resolvedOptions = addBuiltinTools(options)
  const recordedState = options.recording === undefined ? undefined : readRun(options.recording)
  const runOptions = recordedState ? applyRecording(recordedState, resolvedOptions) : resolvedOptions
  const state = createRunState(compilePlan(plan), runOptions)
  const handle = launchObservedRun(beginRun, state, runOptions)
  if (!recordedState) return handle
  const result = handle.result.then((summary) => {
    assertAllCallsUsed(recordedState, state)
    return summary
  })
  return { ...handle, result }
}

/** Resumes the run in `runFile`, the text of a run file. Finished nodes do not run again. */
export function resume(runFile: string, options: ResumeOptions = {}): Run {
  return launchObservedRun(resumeRun, readRun(runFile), addBuiltinTools(options))
}

/**
 * Starts a new run that reruns part of `runFile` and reuses the other results. Throws, before any node starts, if
 * `options` do not match the run.
 */
export function fork(runFile: string, options: ForkOptions = {}): Run {
  const source = readRun(runFile)
  return launchObservedRun(
    beginRun,
    createForkState(source, createForkRequest(source, options)),
    addBuiltinTools(options),
  )
}

/** Returns the nodes that `fork` would rerun and the side effects that it would repeat. Makes no calls. */
export function previewFork(runFile: string, options: ForkOptions = {}): ForkPreview {
  const source = readRun(runFile)
  return previewForkRequest(source, createForkRequest(source, options))
}

function createForkRequest(source: RunState, { plan, at, from, pins, choices }: ForkOptions): ForkRequest {
  return {
    from,
    repeatFrom: true,
    pins,
    choices,
    plan: plan === undefined ? plan : compilePlan(plan),
    at: at === undefined ? at : new RunHistory(source).getSeqAt(at),
  }
}

/** Returns the summary of `runFile` at its end, or at the time `at` in milliseconds. Makes no calls. */
export function replay(runFile: string, at?: number): RunSummary {
  return summarizeRun(readRun(runFile, at), at)
}

/** Explains the outcome and the start time of the node `id` in `runFile`. Throws if the run has no such node. */
export function why(runFile: string, id: string): WhyReport {
  return createWhyReport(readRun(runFile), id)
}

/** Returns the differences between `runFileA` and `runFileB`, including the first node that differs. */
export function diff(runFileA: string, runFileB: string): DiffReport {
  return createDiffReport(readRun(runFileA), readRun(runFileB))
}

/** Returns the ids of the nodes on the critical path of `runFile`, in execution order. */
export function criticalPath(runFile: string): string[] {
  return findCriticalPath(readRun(runFile)).map(({ id }) => id)
}

/**
 * Runs `options.runs` simulations of `plan` and returns their statistics. Rejects with a `PlanError` if `plan` is
 * invalid.
 */
export async function forecast(plan: Plan | string | object, options: ForecastOptions = {}): Promise<Forecast> {
  return computeForecast(
    compilePlan(plan),
    addBuiltinTools({ ...options, runs: options.runs ?? DEFAULT_FORECAST_RUNS }),
  )
}

/** Returns, by node id, the `simulate` fields that reproduce each call's behavior in the real runs `runFiles`. */
export function simulateFromRuns(runFiles: readonly string[]): Map<string, Simulate> {
  return calibrateSimulation(runFiles.map((runFile) => readRun(runFile)))
}

export { sampleSeed, type Forecast } from './analysis/forecast/forecast.ts'
export type { DiffReport, WhyReport } from './analysis/reports.ts'
export type { ForkPreview } from './analysis/fork/fork.ts'
export type { Act, Breakpoint } from './core/scheduler/breakpoints.ts'
export type { CallDetails, NodeStatus, Reason, RunEvent, RunHeader, RunStatus, Tokens } from './core/log/events.ts'
export type { NodeSummary, RunSummary } from './core/log/summary.ts'
export { convert, importFile, parsePlan, type Imported } from './formats/interchange.ts'
export { writePlan } from './formats/plan/plan-file.ts'
export { planJsonSchema } from './formats/plan/json-schema.ts'
export { recognise } from './formats/recognise.ts'
export type { Format } from './formats/registry.ts'
export type { Target } from './formats/registry.ts'
export { RunFileError, RunWriter, writeRun } from './formats/run-file/run-file.ts'
export type { Json, JsonObject } from './plan/values/json.ts'
export { PlanError, type Problem } from './plan/problem.ts'
export type { Plan, PlanNode, Simulate } from './plan/schema.ts'
export { planPrompt, type Planned } from './planner/planner.ts'
export type { PlanMode, PlannerOptions, PlannerStep, Turn } from './planner/request.ts'
export type { Run }
export { StoreError, type RunStore } from './runtime/session.ts'
export { defineTool, ToolError } from './runtime/tool.ts'
export type {
  Answer,
  Ask,
  Question,
  Replanner,
  ReplanRequest,
  ToolContext,
  ToolDefinition,
  ToolFunction,
  Tools,
} from './runtime/tool.ts'
export type { Access, Secret } from './security/access.ts'
export type { McpConnection, McpServerStatus } from './tools/mcp/connection.ts'
export { connectMcp } from './tools/mcp/library.ts'
export type { Services } from './tools/builtin/services.ts'
export { memoryKnowledge, type KnowledgeDocument, type KnowledgeStore } from './tools/builtin/knowledge/store.ts'
export type { Connection, ModelSettings } from './models/settings.ts'
export { RecordingError } from './runtime/recordings/call-matching.ts'
