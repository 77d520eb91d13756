import type { CompiledPlan } from '../plan/check.ts'
import type { JsonObject } from '../plan/values/json.ts'
import { createVerbatimMessage } from '../plan/messages/common-messages.ts'
import { isError, PlanError, createProblem, ROOT_LOCATION, type Problem } from '../plan/problem.ts'
import type { Plan } from '../plan/schema.ts'
import { ConvertError, exportAsTarget } from './export-as.ts'
import { compilePlan, readPlan } from './plan/plan-file.ts'
import { readEntries, runImporter } from './read-entries.ts'
import { recognise } from './recognise.ts'
import { getFormatLabel, getReader, type Target } from './registry.ts'
import { writeRun } from './run-file/run-file.ts'
import type { WriteOptions } from './shared/format-definition.ts'
import { SYNC_IMPORTERS } from './sync-importers.ts'
import { getEnglishText } from '../plan/messages/message.ts'

export interface Imported {
  /** A label that distinguishes this entry from the others in the file. */
  title: string
  /** The plan in the native format, which may be invalid. Null if it could not be parsed. */
  plan: JsonObject | null
  problems: Problem[]
  /** Notes on what the importer converted or dropped. */
  changes: string[]
  /** For a trace or a run, the text of its run file. */
  run: string | null
}

/** Imports every plan or trace in `text`, in any supported format. An entry's errors are reported in its `problems`. */
export async function importFile(text: string): Promise<Imported[]> {
  return (await readEntries(recognise(text), text)).map(({ title, readPlan: readEntryPlan, readRun: readEntryRun }) => {
    const { draft, problems, changes } = readEntryPlan()
    return {
      title,
      plan: draft,
      problems,
      changes: changes.map(getEnglishText),
      run: readEntryRun ? writeRun(readEntryRun().state) : null,
    }
  })
}

/** Converts `source`, a plan object or the text of a file with one plan, run or trace, to the format `to`. */
export async function convert(source: string | object, to: Target, options: WriteOptions = {}): Promise<string> {
  const [entry, secondEntry] = typeof source === 'string' ? await readEntries(recognise(source), source) : []
  if (secondEntry) throw new ConvertError('The text contains multiple plans or traces. Select one with importFile.')
  return (await exportAsTarget(to, entry?.readPlan() ?? readPlan(source), entry?.readRun?.().state, options)).join('')
}

/** Like `compilePlan`, but also accepts the formats in `SYNC_IMPORTERS`. */
export function compileAnyPlan(source: unknown): CompiledPlan {
  const format = typeof source === 'string' ? recognise(source) : 'plan'
  const { content } = getReader(format)
  if (content === 'native-plan') return compilePlan(source)
  const importer = SYNC_IMPORTERS[format]
  const entries = importer ? runImporter(importer, source as string) : []
  if (entries.length !== 1) {
    const contentDescription = importer
      ? `${entries.length} plans`
      : content === 'run'
        ? 'a saved run'
        : getFormatLabel(format)
    throw new PlanError([
      createProblem(
        'syntax',
        createVerbatimMessage(`The text contains ${contentDescription}. Read it with importFile.`),
        ROOT_LOCATION,
      ),
    ])
  }
  const { plan, problems } = entries[0]!.readPlan()
  if (problems.some(isError)) throw new PlanError(problems)
  return compilePlan(plan)
}

/** Reads YAML, JSON, a model's reply, a planner's format or an object into a frozen plan. Throws a `PlanError` that carries `problems`. */
export function parsePlan(source: string | object): Plan {
  return compileAnyPlan(source).plan
}
