import type { NodeEvent, RunHeader } from '../../core/log/events.ts'
import type { NodeState } from '../../core/log/node-state.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { Json } from '../../plan/values/json.ts'

/** The slots of the inspector, with their props. */
export interface PanelSlots {
  /** The inspector's body for the plan, if no node of the draft is selected. */
  'inspector.planForm': object
  'inspector.nodeForm': { id: string }
  'inspector.edgeForm': { edge: string }

  /** The sections at the start of a node's form. */
  'nodeForm.header': { id: string }
  /** The debug settings in a node's form and in its result. `suggested` is the initial value of a new pin. */
  'node.debugSettings': { id: string; suggested: Json }

  /** Rendered below the status of the selected node, unless the node is waiting for the user. */
  'nodeResult.explanation': object
  /** The controls of a node that is paused at a breakpoint. */
  'nodeResult.interventions': { node: RunNode; state: NodeState }
  /** The buttons of a node that is waiting for the user's decision. */
  'nodeResult.decision': { node: RunNode; phase: 'approval' | 'cut_off' }
  /** The sections after a node's model calls. `events` are the node's events up to the cursor. */
  'nodeResult.details': { events: readonly NodeEvent[] }
  /** The sections at the end of a run's result. */
  'runResult.details': { header: RunHeader }
}
