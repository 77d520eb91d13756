import { describe, expect, test } from 'vitest'

const createPlan = (fields = {}) => ({
  id: 'plan',
  draft: { nodes: [{ id: '天气', tool: 't' }] },
  text: '# comment\r\nnodes: []\n',
  textIs: 'behind',
  revision: 1,
  updated: 1,
  ...fields,
})

const createRun = (fields = {}) => ({
  id: 'run',
  planId: 'plan',
  name: 'Run',
  started: '2027-01-01T00:00:00.000Z',
  mode: 'real',
  status: 'running',
  duration: 0,
  parent: null,
  ...fields,
})

const createIngestedRun = (revision, lines) => createRun({ sent: { revision, lines } })
const readRunText = async (store, ...args) => (await store.readRunLines(...args)).join('')

/**
 * The tests that every `ProjectStore` must pass. `createProject` returns a function that connects a new client to one
 * new, empty project.
 */
export function describeStoreContract(name, createProject) {
  const createStore = () => createProject()()

  describe(`${name}: plans`, () => {
    test('an empty project has no plans, runs or debug settings', async () => {
      const store = createStore()
      expect([await store.listPlans(), await store.listRuns(), await store.readRunLines('run')]).toEqual([[], [], []])
      const records = [await store.getPlan('plan'), await store.getRun('run'), await store.getDebugSettings('plan')]
      expect(records).toEqual([undefined, undefined, undefined])
    })

    test('another client reads a saved plan unchanged, until it is deleted', async () => {
      const connect = createProject()
      expect(await connect().savePlan(createPlan())).toBe(true)
      expect(await connect().getPlan('plan')).toEqual(createPlan())
      expect(await connect().listPlans()).toEqual([createPlan()])
      await connect().deletePlan('plan')
      expect(await connect().listPlans()).toEqual([])
    })

    test('of two clients that save the same revision, exactly one succeeds', async () => {
      const connect = createProject()
      await connect().savePlan(createPlan())
      const texts = ['first', 'second']
      const results = await Promise.all(texts.map((text) => connect().savePlan(createPlan({ revision: 2, text }))))
      expect(results.toSorted()).toEqual([false, true])
      expect((await connect().getPlan('plan')).text).toBe(texts[results.indexOf(true)])
    })

    test('the copy of a file is saved whatever its revision', async () => {
      const store = createStore()
      const file = { name: 'a.yaml', path: '/a.yaml', etag: '1', isUnsaved: false }
      await store.savePlan(createPlan({ revision: 5 }))
      expect(await store.savePlan(createPlan({ file }))).toBe(true)
      expect(await store.getPlan('plan')).toEqual(createPlan({ file }))
    })

    test('debug settings are replaced, separately for each plan', async () => {
      const store = createStore()
      const settings = { planId: 'a', breakpoints: [{ node: 'n', on: 'before' }], pins: { n: null }, inputs: [1] }
      await store.saveDebugSettings(settings)
      await store.saveDebugSettings({ ...settings, planId: 'b' })
      await store.saveDebugSettings({ ...settings, planId: 'b', pins: {} })
      expect(await store.getDebugSettings('a')).toEqual(settings)
      expect((await store.getDebugSettings('b')).pins).toEqual({})
    })
  })

  describe(`${name}: runs`, () => {
    test('lines are read in numeric order, from any chunk on', async () => {
      const store = createStore()
      await store.appendRunLines(createRun(), 0, 'a\nb\n')
      await store.appendRunLines(createRun(), 2, 'c\n'.repeat(8))
      await store.appendRunLines(createRun({ status: 'done' }), 10, 'd\n')
      expect(await readRunText(store, 'run')).toBe(`a\nb\n${'c\n'.repeat(8)}d\n`)
      expect([await readRunText(store, 'run', 10), await readRunText(store, 'run', 11)]).toEqual(['d\n', ''])
      expect(await store.listRuns()).toEqual([createRun({ status: 'done' })])
    })

    test('a second writer is rejected, and changes neither the lines nor the record', async () => {
      const connect = createProject()
      await connect().appendRunLines(createRun(), 0, 'first\n')
      await expect(connect().appendRunLines(createRun({ status: 'failed' }), 0, 'second\n')).rejects.toBeDefined()
      expect(await readRunText(connect(), 'run')).toBe('first\n')
      expect(await connect().getRun('run')).toEqual(createRun())
    })

    test('deleting a run leaves a run whose id starts with the same text', async () => {
      const store = createStore()
      for (const id of ['run', 'run-2']) await store.appendRunLines(createRun({ id }), 0, `${id}\n`)
      await store.deleteRun('run')
      expect(await store.listRuns()).toEqual([createRun({ id: 'run-2' })])
      expect([await readRunText(store, 'run'), await readRunText(store, 'run-2')]).toEqual(['', 'run-2\n'])
    })

    test('ingested lines that overlap are stored once, and lines after a gap are ignored', async () => {
      const store = createStore()
      await store.mergeIngestedLines(createIngestedRun('r1', 2), 0, 'a\nb\n')
      await store.mergeIngestedLines(createIngestedRun('r1', 1), 0, 'a\n')
      await store.mergeIngestedLines(createIngestedRun('r1', 3), 1, 'b\nc\n')
      await store.mergeIngestedLines(createIngestedRun('r1', 6), 5, 'f\n')
      expect(await readRunText(store, 'run')).toBe('a\nb\nc\n')
      expect((await store.getRun('run')).sent).toEqual({ revision: 'r1', lines: 3 })
    })

    test('a new revision of an ingested run replaces its lines', async () => {
      const store = createStore()
      await store.mergeIngestedLines(createIngestedRun('r1', 1), 0, 'a\n')
      await store.mergeIngestedLines(createIngestedRun('r1', 2), 1, 'b\n')
      await store.mergeIngestedLines(createIngestedRun('r2', 1), 0, 'x\n')
      expect(await readRunText(store, 'run')).toBe('x\n')
    })
  })
}
