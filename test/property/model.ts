// The reference model, a deliberately naive scheduler: at each timestamp it rescans every node until nothing changes.
import { abortRun, addNodes, answerReplan, beginReplan, closeContainer, openContainer } from './model-growth.ts'
import * as graph from './model-graph.ts'

const {
  BadInputError,
  getEdgeState,
  resolveTemplate,
  evaluatesTrue,
  isCall,
  isSettled,
  parseMs,
  findTargets,
  getOutput,
} = graph

export class Model {
  now = 0
  tasks = []
  calls = []
  replans = []
  aborted = false
  settledCount = 0

  /**
   * `sortTasks` orders the nodes where their order is unspecified, and `sortQueue` orders the queue for concurrency
   * slots. With `propagatesEagerly`, each change is propagated before the next node is examined.
   */
  constructor(plan, { sortTasks, sortQueue, propagatesEagerly }) {
    Object.assign(this, { settings: plan.settings, sortTasks, sortQueue, propagatesEagerly })
    this.root = { children: [], variables: { input: plan.input }, siblings: [] }
    for (const def of plan.nodes) this.addTask(def, this.root)
  }

  addTask(def, parent, overrides = {}) {
    const id = parent.id ? `${parent.id}/${def.id}` : def.id
    const task = { id, parent, siblings: parent.children, children: [], variables: {}, addedBefore: [], ...overrides }
    Object.assign(task, { status: 'pending', phase: 'undecided', reason: null, output: null, attempts: 0 })
    Object.assign(task, { started_ms: null, ended_ms: null })
    this.defineTask(task, def)
    parent.children.push(task)
    this.tasks.push(task)
  }

  defineTask(task, def) {
    const defaults = isCall(def) ? this.settings.defaults : {}
    task.def = { ...defaults, ...def }
    const inherited = def.type || def.race_group || task.isRound ? undefined : this.settings.defaults?.on_failure
    task.policy = def.on_failure ?? inherited
  }

  listTasksInPhase(...phases) {
    return this.sortTasks(this.tasks.filter((task) => phases.includes(task.phase)))
  }

  run() {
    while (true) {
      answerReplan(this)
      for (const task of this.listTasksInPhase('calling', 'asking')) if (task.due === this.now) this.finishCall(task)
      this.rescanTasks()
      for (const task of this.listTasksInPhase('delayed', 'backoff', 'queued', 'calling', 'asking', 'open')) {
        this.fireTimers(task)
        if (this.propagatesEagerly) this.rescanTasks()
      }
      this.rescanTasks()
      for (const task of this.sortQueue(this.listTasksInPhase('queued'), this.now))
        if (this.hasSlot(task)) this.startCall(task)
      const live = this.tasks.filter((task) => !isSettled(task))
      // A simulated planner takes no time.
      if (this.replans.some(({ isFinished }) => !isFinished)) continue
      if (live.length === 0) return this
      const times = live.flatMap((task) => [task.due, task.deadline, task.cutAt])
      times.push(...this.calls.map(({ time }) => time + 1000))
      this.now = Math.min(...times.filter((time) => time > this.now))
      if (this.now === Infinity) throw new Error('The model is stuck.')
    }
  }

  rescanTasks() {
    const takeSnapshot = () => this.tasks.map((task) => task.phase).join()
    for (let before; before !== takeSnapshot();) {
      before = takeSnapshot()
      for (const task of this.sortTasks([...this.tasks])) {
        const { phase } = task
        this.catchBadInput(task, () => this.aborted || this.advanceTask(task))
        if (this.propagatesEagerly && task.phase !== phase) break
      }
      if (this.aborted) abortRun(this)
    }
  }

  catchBadInput(task, action) {
    try {
      action()
    } catch (error) {
      if (!(error instanceof BadInputError)) throw error
      this.failTask(task, 'bad_input')
    }
  }

  advanceTask(task) {
    const isBlockedByReplan = this.replans.some(
      (replan) => !replan.isFinished && graph.findBlockedTasks(replan.failed).includes(task),
    )
    if (task.phase === 'undecided' && !isBlockedByReplan) this.decideTask(task)
    if (task.phase === 'decided' && this.isWaveReady(task)) {
      Object.assign(task, { phase: 'delayed', due: this.now + parseMs(task.def.delay) })
      if (task.due === this.now) this.dispatchTask(task)
    }
    if (task.phase === 'open') closeContainer(this, task)
  }

  decideTask(task) {
    const { def } = task
    const edges = graph.getDependencies(task).map((found) => ({ ...found, edge: getEdgeState(found.targets) }))
    const hard = edges.filter((found) => found.hard)
    if (hard.some(({ edge }) => edge === 'broken')) return this.settleTask(task, 'skipped', 'upstream_failed')
    if (edges.some(({ edge }) => edge === 'open')) return
    const any = (def.join ?? (def.type === 'aggregate' ? 'any' : 'all')) === 'any'
    const isJoinSatisfied = any && hard.some(({ edge, listed }) => listed && edge === 'taken')
    if (hard.some(({ edge, read }) => edge === 'untaken' && (read || !isJoinSatisfied)))
      return this.settleTask(task, 'skipped', 'branch_not_taken')
    task.noFallback = true
    if (def.condition && !evaluatesTrue(task, def.condition)) return this.settleTask(task, 'skipped', 'condition')
    Object.assign(task, { phase: 'decided', noFallback: false })
  }

  isWaveReady(task) {
    if (this.settings.schedule !== 'waves') return true
    return task.siblings.every((other) => isSettled(other) || graph.getLevel(other) >= graph.getLevel(task))
  }

  dispatchTask(task) {
    const { def } = task
    task.due = undefined
    if (!graph.isLoop(def)) resolveTemplate(task, def.params)
    if (isCall(def)) return void (task.phase = 'queued')
    if (graph.isLoop(def) || def.type === 'group') return openContainer(this, task)
    if (def.type === 'approval') {
      this.startTask(task)
      return Object.assign(task, { phase: 'asking', due: this.now + parseMs(def.simulate.latency) })
    }
    if (def.type === 'branch')
      return this.completeTask(task, def.cases.find(({ when }) => !when || evaluatesTrue(task, when))?.name ?? null)
    const listed = [...(def.depends_on ?? []), ...task.addedBefore, ...(def.soft_depends_on ?? [])]
    const values = listed.map((name) => [name, getOutput(findTargets(task.siblings, name))])
    const first = values.find(([, value]) => value !== null)?.[1] ?? null
    this.completeTask(task, def.params?.mode === 'first' ? first : Object.fromEntries(values))
  }

  startTask(task) {
    if (task.status === 'running') return
    Object.assign(task, { status: 'running', started_ms: this.now })
    if (task.def.timeout && !task.inFallback && !graph.isLoop(task.def))
      task.deadline = this.now + parseMs(task.def.timeout)
  }

  hasSlot(task) {
    const getTool = (other) => (other.inFallback ? other.def.fallback : other.def).tool
    const { concurrency = Infinity, rate } = this.settings.limits?.[getTool(task)] ?? {}
    const calling = this.listTasksInPhase('calling')
    const recent = this.calls.filter((call) => call.tool === getTool(task) && call.time > this.now - 1000)
    return (
      calling.length < (this.settings.concurrency ?? 16) &&
      calling.filter((other) => getTool(other) === getTool(task)).length < concurrency &&
      recent.length < Number.parseFloat(rate ?? Infinity)
    )
  }

  startCall(task) {
    this.startTask(task)
    const { simulate, tool } = task.inFallback ? task.def.fallback : task.def
    task.script = { ...simulate, ...simulate.attempts[task.inFallback ? 0 : task.attempts++] }
    const cutAt = this.now + parseMs(task.def.attempt_timeout ?? 600_000)
    Object.assign(task, { phase: 'calling', due: this.now + parseMs(task.script.latency), cutAt })
    this.calls.push({ tool, time: this.now })
  }

  finishCall(task) {
    const { def, script } = task
    if (task.phase === 'asking')
      return def.simulate.approve !== false
        ? this.completeTask(task, { approved: true, note: null })
        : this.settleTask(task, 'skipped', 'rejected')
    if (task.phase !== 'calling') return
    if (script.error) return this.failAttempt(task, 'error', script.permanent)
    this.catchBadInput(task, () => {
      const output = resolveTemplate(task, script.output)
      if (task.inFallback) return this.settleTask(task, 'done', 'fallback', output)
      if (def.accept && !evaluatesTrue({ variables: { [def.id]: output } }, def.accept))
        return this.failAttempt(task, 'not_accepted')
      addNodes(this, task, script.add_nodes ?? [])
      this.completeTask(task, output)
    })
  }

  fireTimers(task) {
    if (isSettled(task)) return
    if (task.deadline === this.now)
      return task.phase === 'asking' ? this.settleTask(task, 'skipped', 'rejected') : this.failTask(task, 'timeout')
    if (task.phase === 'calling' && task.cutAt === this.now) this.failAttempt(task, 'timeout')
    if (task.phase === 'delayed' && task.due === this.now) this.catchBadInput(task, () => this.dispatchTask(task))
    if (task.phase === 'backoff' && task.due === this.now) task.phase = 'queued'
  }

  failAttempt(task, reason, permanent = false) {
    const { retry } = task.def
    if (permanent || task.inFallback || task.attempts >= (retry?.max_attempts ?? 1)) return this.failTask(task, reason)
    const wait = Math.min(parseMs(retry.max_delay), parseMs(retry.base_delay) * 2 ** (task.attempts - 1))
    Object.assign(task, { phase: 'backoff', due: this.now + wait, cutAt: undefined })
  }

  completeTask(task, output) {
    this.settleTask(task, 'done', null, output)
  }

  failTask(task, reason) {
    const { fallback } = task.def
    for (const child of task.children) this.settleTask(child, 'cancelled', reason)
    if (fallback && !task.noFallback && !task.inFallback && !graph.isLoop(task.def)) {
      if (!fallback.tool) return this.settleTask(task, 'done', 'fallback', fallback.value)
      return Object.assign(task, { phase: 'queued', inFallback: true, deadline: undefined, firstReason: reason })
    }
    this.settleTask(task, 'failed', task.firstReason ?? reason)
    if (task.policy === 'abort') this.aborted = true
    if (task.policy === 'replan') beginReplan(this, task)
  }

  settleTask(task, status, reason, output = null) {
    if (isSettled(task)) return
    Object.assign(task, {
      status,
      reason,
      output,
      phase: 'settled',
      ended_ms: this.now,
      settleIndex: this.settledCount++,
    })
    if (status === 'done') task.started_ms ??= this.now
    for (const child of task.children) this.settleTask(child, 'cancelled', reason)
    if (status === 'done' && !task.isRound)
      for (const rival of findTargets(task.siblings, task.def.id)) this.settleTask(rival, 'cancelled', 'race_lost')
  }

  getStatus() {
    if (this.aborted || graph.hasBrokenSink(this.root.children)) return 'failed'
    const isDegraded = ({ status, reason }) => status === 'failed' || reason === 'fallback' || reason === 'max_rounds'
    return this.tasks.some(isDegraded) ? 'degraded' : 'done'
  }
}
