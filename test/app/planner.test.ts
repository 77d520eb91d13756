import { expect, test } from 'vitest'
import { streamReply } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'
import { startMockServer } from './support/mock-server.ts'

const toJson = JSON.stringify
const formatChunk = (content, finish_reason?) =>
  `data: ${toJson({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`
const createSumNode = (id, fields = {}) => ({
  id,
  name: `Sum ${id}`,
  type: 'code',
  params: { source: '1 + 1' },
  ...fields,
})

/** Starts a streamed reply on `response`, whose chunks the test sends with `send` and `end`. */
function openReplyStream(response) {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  return { send: (text) => response.write(formatChunk(text)), end: (text) => response.end(formatChunk(text, 'stop')) }
}

const getPlannerRegion = (app) => app.getByRole('region', { name: 'Planner' })
const getAnswerRegion = (app) => app.getByRole('region', { name: 'Answer' })

test('each planner strategy is shown, and a cancelled reply leaves the plan unchanged', async () => {
  const app = await openEditor()
  const model = await startMockServer(({ response, count }) =>
    count < 3
      ? streamReply(response, `Sure: ${toJson([createSumNode('a', { depends_on: ['ghost'] })])}`)
      : openReplyStream(response).send(`[${toJson(createSumNode('half'))},`),
  )
  await app.setModel(model.url)
  await app.submitPrompt('Compare tea and coffee')
  await expect(getPlannerRegion(app).getByRole('status')).toContainText(
    /Structured output.*Found in the reply.*Second try.*Keyword rules/,
  )
  await app.getByText('Why a step produced no plan').click()
  await expect(getPlannerRegion(app)).toContainText('It depends on "ghost"')

  await app.submitPrompt('Compare milk and water')
  await expect(app.getNode('half')).toBeVisible()
  await app.getButton('Cancel').click()
  await expect(app.getNode('compare')).toBeVisible()
  await expect(app.title).toHaveValue(/tea and coffee/)
})

test('a follow-up prompt produces a diff that can be undone or accepted', async () => {
  const app = await openEditor()
  const model = await startMockServer(({ response }) =>
    streamReply(response, toJson({ nodes: [createSumNode('flights')], remove: ['old'] })),
  )
  await app.setModel(model.url)
  await app.openPlan({
    nodes: [
      createSumNode('hotel'),
      createSumNode('old'),
      { id: 'answer', type: 'think', params: { prompt: 'Go' }, depends_on: ['hotel', 'old'] },
    ],
  })
  const before = await app.downloadNodes()
  await app.submitPrompt('also check flights, in parallel')
  await expect(app.getByRole('list', { name: 'Changes' })).toHaveText('added flightschanged answerremoved old')
  await expect(app.getNode('flights')).toContainText('added')
  await app.getButton('Undo the revision').click()
  expect(await app.downloadNodes()).toEqual(before)

  await app.getButton('Plan').click()
  await app.getButton('Accept').click()
  await expect(app.getNode('flights')).not.toContainText('added')
  await expect(app.getEdge('flights', 'answer')).toHaveCount(1)
})

test('a stopped run shows its partial answer and lists the missing results', async () => {
  const app = await openEditor()
  const nodes = [createSumNode('good'), createSumNode('bad', { params: { source: 'throw new Error("No luck")' } })]
  const model = await startMockServer(({ response, count }) =>
    count === 1 ? streamReply(response, toJson(nodes)) : openReplyStream(response).send('So far,'),
  )
  await app.setModel(model.url)
  await app.getByLabel('Planner mode').selectOption('Full plan')
  await app.submitPrompt('Add up')
  await app.getButton('Get the answer').click()
  await app.getButton('Allow and run').click()
  await expect(getAnswerRegion(app)).toContainText('So far,')
  await app.getButton('Stop').click()
  await expect(getAnswerRegion(app)).toContainText(
    /So far,.*is truncated here.*Partial results.*good.*Missing results.*bad.*No luck/,
  )
})

test("a sub-agent's steps can be expanded and inspected", async () => {
  const app = await openEditor()
  const steps = [{ tool: 'code', params: { source: '6 * 7' } }, { answer: 'It is 42.' }]
  const model = await startMockServer(({ response, count }) =>
    streamReply(response, toJson({ thought: 'Work it out', next: steps[count - 1] })),
  )
  await app.setModel(model.url)
  await app.openPlan({
    agents: { clerk: { tools: ['code'] } },
    nodes: [{ id: 'ask', type: 'sub_agent', agent: 'clerk', goal: 'Six sevens' }],
  })
  await app.runForReal()
  await app.expectRun('done')
  await expect(app.getNode('ask')).toContainText('3/3')
  await app.getNode('ask').getByRole('button', { name: 'Unfold' }).click()
  await app.selectNode('ask/action_1')
  await expect(app.inspector).toContainText('6 * 7')
})

test('the connection test lists the models and reports an error, and a key is scoped to its provider', async () => {
  const app = await openEditor()
  const model = await startMockServer(({ url, headers, response, json: send }) => {
    if (headers.authorization !== 'Bearer right') return send({ error: { message: 'Invalid key' } }, 401)
    return url.endsWith('/models') ? send({ data: [{ id: 'a' }, { id: 'b' }] }) : streamReply(response, 'OK')
  })
  const key = app.getByLabel('API key', { exact: true })
  await app.setModel(model.url, 'wrong')
  await app.getButton('Settings').click()
  await app.getButton('Test the connection').click()
  await expect(app.alert).toContainText('Check the API key')
  await key.fill('right')
  await app.getButton('Test the connection').click()
  await expect(app.dialog).toContainText(/It answered in.*Models listed: 2/)
  await app.getByLabel('Provider').selectOption('DeepSeek')
  await expect(key).toHaveValue('')
})
