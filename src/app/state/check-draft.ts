import { checkPlan, compileDraft, countNodes, type CheckedPlan } from '../../plan/check.ts'
import { ROOT_LOCATION } from '../../plan/problem.ts'
import { sanitizePlan } from '../../plan/sanitize.ts'
import { isList, isObject } from '../../plan/values/json.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import { compileNodeCached, listNodesPostOrder } from '../editing/compile-cache.ts'
import { getChildNodes, isShallowEqual, type Draft } from '../editing/draft.ts'
import { isSliceExpired, mapInSlices, yieldToEventLoop, type TaskContext } from '../ui/time-slicing.ts'

const compileIncrementally: typeof compileDraft = (draft, problems) => {
  if (!isObject(draft) || !isList(draft.nodes)) return compileDraft(draft, problems)
  const plan = sanitizePlan({ ...draft, nodes: [] }, problems)
  const compiledNodes = draft.nodes.map((node, index) =>
    compileNodeCached({ draft: node, parent: ROOT_LOCATION, index }, plan),
  )
  for (const compiledNode of compiledNodes) for (const problem of compiledNode.problems) problems.push(problem)
  return {
    plan: { ...plan, nodes: compiledNodes.map(({ node }) => node) },
    specs: compiledNodes.map(({ spec }) => spec),
  }
}

/** Caches the last result, because a plan checked by `checkDraftAsync` is checked again when it opens. */
let lastCheck: { draft: Draft; checked: CheckedPlan } | undefined

/** An incremental `checkPlan`: rebuilds the graph, but compiles only the nodes that are not cached. */
export function checkDraft(draft: Draft): CheckedPlan {
  if (!lastCheck || !isShallowEqual(lastCheck.draft, draft))
    lastCheck = { draft, checked: checkPlan(draft, compileIncrementally) }
  return lastCheck.checked
}

/** Like `checkDraft`, but yields to the event loop between nodes. Use it for a draft with no cached nodes. */
export async function checkDraftAsync(draft: Draft, job?: TaskContext): Promise<CheckedPlan> {
  const plan = sanitizePlan({ ...draft, nodes: [] }, [])
  const nodes = countNodes(draft) > LIMITS.nodes ? [] : listNodesPostOrder(getChildNodes(draft), ROOT_LOCATION)
  await mapInSlices(nodes, (node) => compileNodeCached(node, plan), job)
  if (isSliceExpired()) await yieldToEventLoop()
  const checked = checkDraft(draft)
  if (isSliceExpired()) await yieldToEventLoop()
  return checked
}
