import { readFileSync } from 'node:fs'
import { loadTools } from '../../src/node/cli/inputs/load-tools.ts'
import { planPrompt, run } from '../../src/index.ts'

/** Plans every prompt, simulates each plan, and counts which planner strategy produced it. No tool is called. */
export async function countPlannerStrategies(baseUrl: string, mcp: string): Promise<void> {
  const tools = await loadTools({ mcp })
  const prompts = readFileSync(new URL('prompts.txt', import.meta.url), 'utf8')
    .trim()
    .split('\n')
  const counts = { structured: 0, extracted: 0, retry: 0, rules: 0, message: 0 }
  for (const prompt of prompts) {
    try {
      const { plan, steps } = await planPrompt(prompt, { model: { baseUrl }, tools, mode: 'plan' })
      const { status } = await run(plan, { simulate: true }).result
      const calls = plan.nodes.map(({ tool, agent, type }) => tool ?? agent ?? type)
      counts[steps.at(-1)!.rung]++
      console.log(`${prompt}\n  ${steps.at(-1)!.rung}: ${calls.join(', ')} (simulated: ${status})`)
      for (const { rung, problems } of steps) if (problems.length) console.log(`  not ${rung}: ${problems[0]}`)
    } catch (error) {
      counts.message++
      console.log(`${prompt}\n  message: ${(error as Error).message}`)
    }
  }
  console.table(counts)
}
