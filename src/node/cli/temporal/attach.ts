import { WorkflowNotFoundError } from '@temporalio/client'
import type { RunState } from '../../../core/log/run-state.ts'
import { openOutputFile } from '../execution/output-file.ts'
import { parseDecisionFlags, type Decision, type DecisionFlags } from '../inputs/decision-flags.ts'
import { CommandError } from '../terminal/command-error.ts'
import { printWarning } from '../terminal/output.ts'
import { connectFromFlags, createRemoteRun, printRunId, type ClientFlags } from './client.ts'
import { watchRemoteRun } from './watch.ts'

export async function handleAttachCommand(
  id: string,
  flags: ClientFlags & DecisionFlags & { note?: string; stop?: boolean },
): Promise<number> {
  const { cluster, client } = await connectFromFlags(flags)
  const run = createRemoteRun(client, id)
  await run.assertExists().catch((error: Error) => {
    const isNotFound = error instanceof WorkflowNotFoundError
    throw new CommandError(isNotFound ? `There is no run "${id}" in namespace "${cluster.namespace}".` : error.message)
  })
  const hasDecisions = [flags.approve, flags.reject, flags.retry, flags.fail, flags.succeed].some(Boolean)
  const decisions = hasDecisions ? parseRemoteDecisions(flags, await run.syncState()) : []
  const descriptor = await openOutputFile(flags, {})
  if (run.closed && (hasDecisions || flags.stop)) printWarning(`Run ${id} has already ended, so nothing was sent.`)
  else {
    for (const decision of decisions) await run.sendAnswer({ ...decision, note: flags.note })
    if (flags.stop) await run.stop()
  }
  return flags.detach ? printRunId(id, flags) : watchRemoteRun(run, descriptor, flags)
}

/**
 * Parses the decision flags. Throws for a call that is still in flight: unlike in a run file, a call with no end event
 * has not been interrupted.
 */
function parseRemoteDecisions(flags: DecisionFlags, state: RunState): Decision[] {
  const decisions = [...parseDecisionFlags(flags, state).values()]
  const prematureDecision = decisions.find(
    ({ kind, node }) => kind === 'cut_off' && state.findNode(node)!.phase !== kind,
  )
  if (prematureDecision)
    throw new CommandError(`The call of "${prematureDecision.node}" has not been interrupted, so nothing was sent.`)
  return decisions
}
