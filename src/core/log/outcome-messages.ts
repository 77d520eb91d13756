import { createMessageFactory } from '../../plan/messages/message.ts'

/** The short descriptions of an outcome on a card and in the report of a run. */
export const createOutcomeMessage = createMessageFactory({
  'outcome.pinned': 'pinned',
  'outcome.reused': 'reused',
  'outcome.reusedWithReason': 'reused: {{reason}}',
  'outcome.withheld':
    'Not sent yet: it may have taken effect in an earlier run, and has no recorded result for its current params.',
  'outcome.withheldRepeat': 'Not sent yet: it would repeat a call of {{id}} that may have taken effect.',
  'outcome.manualOutput': 'output set manually',
  'outcome.wonRace': 'won the race',
  'outcome.succeededOnAttempt': 'succeeded on attempt {{attempt}}/{{max}}',
  'outcome.upstreamFailed': 'because {{cause}} failed',
  'outcome.branchNotTaken': 'because {{cause}} was not taken',
  'outcome.conditionFalse': 'false: {{condition}}',
  'outcome.rejectedWithNote': 'rejected: {{note}}',
  'outcome.rejected': 'rejected',
  'outcome.lostRace': 'lost the race to {{cause}}',
  'outcome.groupLostRace': 'its group lost the race',
  'outcome.abortedBy': '{{cause}} aborted the run',
  'outcome.aborted': 'the run was aborted',
  'outcome.stopped': 'the run was stopped',
  'outcome.skippedManually': 'skipped manually',
  'outcome.removedByReplan': 'removed by a replan',
  'outcome.fallback': 'fallback: {{error}}',
  'outcome.maxRounds': 'reached its last round',
  'outcome.groupTimedOut': 'its group timed out',
  'outcome.groupFailed': 'its group failed',
})
