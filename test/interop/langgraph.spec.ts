import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { PYTHON } from '../../scripts/interop-install.js'
import { App, expect, startDagscope, test } from '../browser/app.ts'

test('a LangGraph program is shown live, configured only with the environment variables that the page lists', async ({
  page,
}) => {
  const { url, stop } = await startDagscope()
  const app = new App(page)
  let agent
  try {
    await page.goto(url)
    await app.getButton('Watch your agent').click()
    const setupText = await page.getByRole('dialog').locator('pre').innerText()
    await app.getButton('Done').click()
    const variables = Object.fromEntries(
      [...setupText.matchAll(/^export (\w+)=(.*)$/gm)].map((match) => match.slice(1)),
    )
    agent = spawn(PYTHON, ['test/interop/agent.py'], {
      env: { ...process.env, ...variables },
      stdio: ['pipe', 'ignore', 'inherit'],
    })
    await expect(app.getNode('weather/get_weather')).toHaveAttribute('data-status', 'done', { timeout: 60_000 })
    await app.expectRun('running')

    agent.stdin.end('\n')
    expect(await once(agent, 'exit')).toEqual([0, null])
    await app.expectRun('degraded')
    await app.expectNodes({ 'trip/plan': 'done', 'trip/trains/find_trains': 'failed', 'trip/answer': 'done' })
    await expect(app.inspector).toContainText('84 tokens: 70 in, 14 out')
    for (const [from, to] of ['plan weather', 'plan trains', 'weather answer', 'trains answer'].map((pair) =>
      pair.split(' '),
    ))
      await expect(app.getEdge(`trip/${from}`, `trip/${to}`)).toHaveCount(1)
    await app.selectNode('trip/answer/GenericFakeChatModel')
    await expect(app.inspector).toContainText('Take a coat to 北京.')
  } finally {
    agent?.kill()
    stop()
  }
})
