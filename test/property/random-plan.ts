// Each plan uses a random subset of the features (swarm testing), so that rare combinations also occur.
const FEATURES =
  `soft read meta join condition branch aggregate approval race delay accept retry timeout fallback continue
  abort replan waves slots limits defaults for_each repeat group add`.split(/\s+/)

export function generateRandomPlan(rng) {
  return new PlanGenerator(rng).generatePlan()
}

class PlanGenerator {
  count = 0

  constructor(rng) {
    this.rng = rng
    const probability = rng.pick([0.25, 0.5, 0.9])
    this.features = new Set(FEATURES.filter(() => rng.chance(probability)))
    this.failRate = rng.pick([0.05, 0.2, 0.4])
    // A coarse time step makes many events simultaneous.
    this.timeStepMs = rng.pick([1, 1, 100])
  }

  generateOptional(feature, probability, generate) {
    return this.features.has(feature) && this.rng.chance(probability) ? generate() : undefined
  }

  generateDuration(max = 400) {
    return `${this.rng.int(1, max / this.timeStepMs) * this.timeStepMs}ms`
  }

  generateRetry() {
    return {
      max_attempts: this.rng.int(1, 3),
      base_delay: this.generateDuration(200),
      max_delay: this.generateDuration(),
      jitter: 0,
    }
  }

  generatePolicy() {
    return (
      this.generateOptional('continue', 0.25, () => 'continue') ??
      this.generateOptional('replan', 0.4, () => 'replan') ??
      this.generateOptional('abort', 0.1, () => 'abort')
    )
  }

  generatePlan() {
    const { rng } = this
    const pickLimit = () => rng.pick([{ concurrency: 1 }, { rate: '2/s' }, { concurrency: 2, rate: '3/s' }])
    const settings = {
      concurrency: this.generateOptional('slots', 1, () => rng.int(1, 3)),
      limits: this.generateOptional('limits', 1, () => ({ a: pickLimit() })),
      schedule: this.generateOptional('waves', 0.7, () => 'waves'),
      max_replans: this.generateOptional('replan', 0.5, () => rng.int(0, 3)),
      defaults: this.generateOptional('defaults', 0.5, () => ({
        retry: this.generateOptional('retry', 0.5, () => this.generateRetry()),
        timeout: this.generateOptional('timeout', 0.3, () => this.generateDuration(800)),
        on_failure: this.generatePolicy(),
      })),
    }
    const input = { yes: true, no: false, list: [1, 2] }
    return JSON.parse(JSON.stringify({ input, settings, nodes: this.generateNodes(rng.int(1, 9), [], [], 0) }))
  }

  /**
   * Generates at least `count` nodes. `outer` lists the ids, and `variables` the loop variables, visible from the
   * enclosing container.
   */
  generateNodes(count, outer, variables, depth) {
    const nodes = []
    while (nodes.length < count) {
      const earlier = nodes.map(({ id }) => id)
      const race = this.generateOptional('race', 0.25, () => `race${this.count++}`)
      for (let members = race ? this.rng.int(2, 3) : 1; members > 0; members--)
        nodes.push(this.generateNode({ earlier, outer, variables, depth, race, siblings: nodes }))
    }
    for (const [index, node] of nodes.entries()) if (!node.type) this.addDynamicNodes(node, nodes, index, depth)
    return this.rng.chance(0.3) ? nodes.toReversed() : nodes
  }

  generateNode({ earlier, outer, variables, depth, race, siblings }) {
    const { rng } = this
    const id = `n${this.count++}`
    const pickEarlierIds = (max) => [...new Set(rng.times(0, earlier.length && max, () => rng.pick(earlier)))]
    const getRaceOrId = (name) => siblings.find((node) => node.id === name).race_group ?? name
    const hard = pickEarlierIds(2)
    const soft = this.generateOptional('soft', 0.4, () =>
      pickEarlierIds(2).filter((name) => !hard.map(getRaceOrId).includes(getRaceOrId(name))),
    )
    const visible = [...earlier, ...outer]
    const loop =
      this.generateOptional('for_each', 0.15, () => ({ for_each: this.generateItems(visible) })) ??
      this.generateOptional('repeat', 0.15, () => ({ repeat: this.generateRepeat(id) }))
    const inner = [...variables, ...(loop ? ['index', loop.repeat ? 'previous' : 'item'] : [])]
    const work =
      this.generateOptional('group', depth < 2 ? 0.15 : 0, () => this.generateGroup(visible, inner, depth)) ??
      (loop ? undefined : this.generateControlNode(visible)) ??
      this.generateCall(id, [...visible, ...(soft ?? [])], inner, loop)
    return {
      id,
      depends_on: hard,
      soft_depends_on: soft,
      join: this.generateOptional('join', 0.4, () => rng.pick(['any', 'any', 'all'])),
      condition: this.generateOptional('condition', 0.3, () => this.generateCondition(visible, variables)),
      delay: this.generateOptional('delay', race ? 0.5 : 0.15, () => this.generateDuration()),
      timeout: this.generateOptional('timeout', 0.25, () => this.generateDuration(600)),
      race_group: race,
      ...(!race && {
        on_failure: this.generatePolicy(),
        fallback: this.generateOptional('fallback', 0.25, () => this.generateFallback(id)),
      }),
      ...loop,
      ...work,
    }
  }

  generateItems(visible) {
    return this.rng.pick([[], ['x'], ['x', 'y', 'z'], '$.input.list', `$.${this.rng.pick(visible) ?? 'input.no'}`])
  }

  generateRepeat(id) {
    const until = this.rng.pick(['$.index == 1', '$.index == 2', `$.${id} == 'bad'`])
    return { until, max: this.rng.int(1, 3), on_max: this.rng.pick(['fail', 'continue']) }
  }

  generateCondition(visible, variables) {
    const name = this.rng.pick(visible)
    const onNode = [`$.${name}`, `$.${name} != 'bad'`, `$.${name} != 'two'`]
    if (this.features.has('meta')) onNode.push(`$.meta.${name}.status == 'done'`, `$.meta.${name}.reason != null`)
    const fixed = ['$.input.yes', '$.input.no', '$.input.no', variables.length ? '$.index == 0' : '$.input.typo == 1']
    return this.rng.pick([...fixed, ...(name ? onNode : [])])
  }

  generateGroup(visible, variables, depth) {
    const nodes = this.generateNodes(this.rng.int(1, 3), visible, variables, depth + 1)
    return { type: 'group', nodes, output: this.rng.chance(0.5) ? `{{ $.${nodes[0].id} }}` : undefined }
  }

  generateControlNode(visible) {
    const { rng } = this
    const generateCases = () =>
      [{ name: 'one', when: this.generateCondition(visible, []) }, { name: 'two' }].slice(0, rng.int(1, 2))
    return (
      this.generateOptional('aggregate', 0.15, () => ({
        type: 'aggregate',
        params: { mode: rng.pick(['first', undefined]) },
      })) ??
      this.generateOptional('branch', 0.12, () => ({ type: 'branch', cases: generateCases() })) ??
      this.generateOptional('approval', 0.12, () => ({
        type: 'approval',
        simulate: { latency: this.generateDuration(), approve: rng.chance(0.6) },
      }))
    )
  }

  generateCall(id, visible, variables, loop) {
    const { rng } = this
    const read = this.generateOptional('read', 0.5, () => {
      const name = rng.chance(0.08) ? 'input.typo' : rng.pick([...visible, ...variables, 'input.yes'])
      return `{{ $.${name} }}`
    })
    const outer = visible.length && this.generateOptional('soft', 0.15, () => rng.pick(visible))
    return {
      tool: rng.pick(['a', 'b']),
      params: { read, ...(outer && { status: `{{ $.meta.${outer}.status }}` }) },
      accept: this.generateOptional('accept', 0.4, () => `$.${id} != 'bad'`),
      retry: this.generateOptional('retry', 0.5, () => this.generateRetry()),
      attempt_timeout: this.generateOptional('timeout', 0.2, () => this.generateDuration()),
      simulate: {
        ...this.generateSimulate([id, read ?? null]),
        rounds: loop && rng.times(0, 3, () => this.generateSimulate(id)),
      },
    }
  }

  generateSimulate(output) {
    const { rng } = this
    const generateAttempt = () => {
      const latency = rng.chance(0.3) ? this.generateDuration() : undefined
      if (rng.chance(this.failRate * 2)) return { latency, error: 'boom', permanent: rng.chance(0.2) }
      return { latency, output: rng.chance(0.3) ? 'bad' : undefined }
    }
    return { latency: this.generateDuration(), output, attempts: rng.times(0, 3, generateAttempt) }
  }

  generateFallback(id) {
    return this.rng.chance(0.5)
      ? { value: 'spare' }
      : { tool: this.rng.pick(['a', 'b']), simulate: this.generateSimulate(id) }
  }

  /** Adds `add_nodes` and replan replies to `node`. Some are deliberately invalid. */
  addDynamicNodes(node, nodes, index, depth) {
    const { rng } = this
    const later = nodes.slice(index + 1)
    const waiting = later.filter((other) => other.depends_on.includes(node.id))
    const earlier = nodes.slice(0, index).filter((other) => !node.race_group || other.race_group !== node.race_group)
    const generateNewNode = (dependencyIds, id = `n${this.count++}`) => ({
      id,
      depends_on: dependencyIds,
      ...this.generateCall(id, [], []),
    })
    const pickDependency = (candidates) => (candidates.length && rng.chance(0.5) ? [rng.pick(candidates).id] : [])
    node.simulate.replan = this.generateOptional('replan', 0.8, () => {
      const first = generateNewNode(pickDependency(rng.chance(0.1) ? [node] : earlier))
      const redefined = (rng.chance(0.1) ? nodes : waiting).filter(() => rng.chance(0.5))
      return rng.chance(0.05) ? [] : [first, ...redefined.map(({ id }) => generateNewNode([first.id], id))]
    })
    if (node.for_each || node.repeat) return
    node.simulate.add_nodes = this.generateOptional('add', 0.3 / (depth + 1), () =>
      rng.times(1, 2, () => ({
        ...generateNewNode(pickDependency(rng.chance(0.5) ? [node] : nodes), rng.chance(0.05) ? node.id : undefined),
        before: pickDependency(rng.chance(0.2) ? later : waiting),
      })),
    )
  }
}
