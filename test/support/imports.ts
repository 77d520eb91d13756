import { readFileSync } from 'node:fs'
import { readEntries } from '../../src/formats/read-entries.ts'
import { recognise } from '../../src/formats/recognise.ts'

export async function importPlans(text, options?) {
  return (await readEntries(recognise(text), text)).map((entry) => entry.readPlan(options))
}

export async function importSinglePlan(text) {
  const [plan, ...otherPlans] = await importPlans(text)
  if (otherPlans.length) throw new Error(`Expected one plan, but the text has ${otherPlans.length + 1}.`)
  return plan
}

export function readPlanFixture(name) {
  return readFileSync(new URL(`../plans/${name}`, import.meta.url), 'utf8')
}

export function formatProblems({ problems }) {
  return problems.map(({ code, line, node }) => `${line}: ${code}${node === null ? '' : ` in ${node}`}`)
}
