import { expect, test } from 'vitest'
import { streamReply } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'
import { startMockServer } from './support/mock-server.ts'

async function switchToChinese(app) {
  await app.getButton('Settings').click()
  await app.dialog.getByLabel('Language').selectOption('zh')
  await app.getButton('完成').click()
}

async function submitPromptInChinese(handleCall) {
  const { url } = await startMockServer(handleCall)
  const app = await openEditor()
  await app.setModel(url)
  await switchToChinese(app)
  await app.getByLabel('提示词', { exact: true }).fill('Search for tea, then write a report')
  await app.getButton('生成计划').click()
  return { app, url }
}

test("an open plan's problems and fixes change to Chinese, and quote the plan's text literally", async () => {
  const app = await openEditor()
  await app.openPlan({
    nodes: [
      { id: 'fetch', tool: 't', timeout: 5 },
      { id: 'report', tool: 't', depends_on: ['fetsh'], params: { text: '<b>{{ $t(common.close)' } },
      { id: 'a', tool: 't', depends_on: ['b'], condition: '$.fetch = 1' },
      { id: 'b', tool: 't', depends_on: ['a'] },
    ],
  })
  const problems = app.locator('.problems')
  await expect(problems).toContainText('Did you mean "fetch"?')
  await switchToChinese(app)
  for (const text of [
    'timeout 缺少单位：请写成 5s 或 5ms。',
    '它依赖“fetsh”，但作用域内没有此 ID 的节点。是否应为“fetch”？',
    '改用“fetch”',
    '无法解析 {{ $t(common.close)：缺少结尾的 }}。',
    '比较请用 ==。',
    '以下节点循环依赖：',
  ])
    await expect(problems).toContainText(text)
})

test('import notes and syntax errors are in Chinese', async () => {
  const app = await openEditor()
  await switchToChinese(app)
  await app.openText('tasks: [{ id: a, tool_name: t }, { id: b, tool_name: t }]')
  await expect(app.getByText('tool_name 已转换为 tool（2 次）。')).toBeVisible()
  await app.openText('name: a\nname: b\nnodes: []')
  await expect(app.alert).toContainText('第 2 行：键“name”重复，请只保留一个。')
})

test("the reason for each of the planner's failed steps is in Chinese", async () => {
  const reply = JSON.stringify({ nodes: [{ id: 'a', tool: 'search_web', params: {} }] })
  const { app } = await submitPromptInChinese(({ response }) => streamReply(response, reply))
  await expect(app.locator('.planner-progress dd')).toHaveText(Array(2).fill('节点“a”：search_web 缺少 params.query。'))
})

test("a planner failure is in Chinese, except for the server's own text", async () => {
  const { app, url } = await submitPromptInChinese(({ json }) => json({ error: { message: 'Bad key' } }, 401))
  await expect(app.alert).toContainText(`未能生成计划。 ${url}/ 的模型返回 HTTP 401：Bad key.请检查 API 密钥。`)
})

test('a count of 1 is singular', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [1, 2].map((max) => ({ id: `loop${max}`, tool: 't', repeat: { max } })) })
  await expect(app.getNode('loop1').getByText(/^1 round$/)).toBeVisible()
  await expect(app.getNode('loop2').getByText(/^2 rounds$/)).toBeVisible()
})
