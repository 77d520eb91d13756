import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { fork, parsePlan, replay, resume, run, why } from '../src/index.ts'
import { SAVED_BUILDS, getSavedFixturePath } from './support/saved.ts'

describe.each(SAVED_BUILDS)('files saved by build %s', (build) => {
  const readFixture = (name) => readFileSync(getSavedFixturePath(build, name), 'utf8')

  test('the plan runs in simulation', async () => {
    expect((await run(parsePlan(readFixture('plan.yaml')), { simulate: true }).result).status).toBe('degraded')
  })

  test.each(['paused', 'simulated', 'fork'])(
    'the %s run replays to its recorded summary, and why() explains each node',
    (name) => {
      const [file, summary] = [readFixture(`${name}.run.jsonl`), JSON.parse(readFixture(`${name}.summary.json`))]
      expect(replay(file)).toMatchObject(summary)
      for (const id of Object.keys(summary.nodes)) expect(() => why(file, id)).not.toThrow()
    },
  )

  test('the paused run resumes', async () => {
    const { result } = resume(readFixture('paused.run.jsonl'), { ask: () => ({ yes: true }) })
    expect(await result).toMatchObject({ status: 'degraded', output: 42 })
  })

  test('the simulated run can be forked', async () => {
    const { nodes } = await fork(readFixture('simulated.run.jsonl'), { from: 'words' }).result
    expect([nodes.helped.reused, nodes.helped.output, nodes.words.status]).toEqual([true, 'helped', 'done'])
  })
})
