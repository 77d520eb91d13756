/** The names of the attributes on spans that dagscope exports. */
export const DAGSCOPE_ATTRIBUTES = {
  /** `run`, `node`, `attempt` or `fallback`. */
  kind: 'dagscope.span',
  run: 'dagscope.run.id',
  plan: 'dagscope.plan.name',
  simulated: 'dagscope.simulated',
  node: 'dagscope.node.id',
  label: 'dagscope.node.name',
  type: 'dagscope.node.type',
  /** The index of the loop item or iteration that contains the node. */
  index: 'dagscope.node.index',
  /** The event sequence number, which orders nodes that settle at the same time. */
  seq: 'dagscope.seq',
  tool: 'dagscope.tool',
  status: 'dagscope.status',
  reason: 'dagscope.reason',
  cause: 'dagscope.cause',
  error: 'dagscope.error',
  retries: 'dagscope.retries',
  inputBytes: 'dagscope.input.bytes',
  outputBytes: 'dagscope.output.bytes',
  condition: 'dagscope.condition',
  conditionResult: 'dagscope.condition.result',
  fallback: 'dagscope.fallback.used',
  race: 'dagscope.race.group',
  raceWon: 'dagscope.race.won',
  join: 'dagscope.join',
  onFailure: 'dagscope.on_failure',
  pinned: 'dagscope.pinned',
  reused: 'dagscope.reused',
  madeUp: 'dagscope.made_up',
  attempt: 'dagscope.attempt',
  maxAttempts: 'dagscope.max_attempts',
  backoff: 'dagscope.backoff.ms',
  /** Set if the call's `gen_ai.usage` attributes are estimates. */
  usageEstimated: 'dagscope.usage.estimated',
  /** On a link: `hard`, `soft` or `inferred`. */
  dependency: 'dagscope.dependency',
  /** The name of an event on a node's span, and of its attribute that specifies what the node waits for. */
  waiting: 'dagscope.waiting',
  gaveUp: 'dagscope.gave_up',
} as const
