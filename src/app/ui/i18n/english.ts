import canvas from './en/canvas.ts'
import common from './en/common.ts'
import compare from './en/compare.ts'
import consent from './en/consent.ts'
import debugging from './en/debugger.ts'
import editing from './en/editing.ts'
import events from './en/events.ts'
import examples from './en/examples.ts'
import files from './en/files.ts'
import forecast from './en/forecast.ts'
import fork from './en/fork.ts'
import inspector from './en/inspector.ts'
import library from './en/library.ts'
import palette from './en/palette.ts'
import planner from './en/planner.ts'
import problems from './en/problems.ts'
import results from './en/results.ts'
import runs from './en/runs.ts'
import settings from './en/settings.ts'
import shell from './en/shell.ts'
import simulation from './en/simulation.ts'
import status from './en/status.ts'
import timeline from './en/timeline.ts'
import traces from './en/traces.ts'
import values from './en/values.ts'

export const PAGE_MESSAGES = {
  ...canvas,
  ...common,
  ...compare,
  ...consent,
  ...debugging,
  ...editing,
  ...events,
  ...examples,
  ...files,
  ...forecast,
  ...fork,
  ...inspector,
  ...library,
  ...palette,
  ...planner,
  ...problems,
  ...results,
  ...runs,
  ...settings,
  ...shell,
  ...simulation,
  ...status,
  ...timeline,
  ...traces,
  ...values,
}
