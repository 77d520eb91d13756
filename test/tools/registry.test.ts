import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { BUILTIN_TOOLS } from '../../src/tools/builtin/registry.ts'
import { listToolHosts } from '../../src/tools/builtin/services.ts'

test.each(BUILTIN_TOOLS)('a reference in params.url of $name is escaped only if the tool takes a URL', async (tool) => {
  const node = {
    id: 'call',
    tool: tool.name,
    params: { prompt: 'x', source: '1', url: 'https://a.example/{{ $.input.path }}' },
  }
  const tools = { [tool.name]: ({ url }) => url }
  const { nodes } = await run({ input: { path: 'a?b' }, nodes: [node] }, { tools }).result
  expect(nodes.call.output).toBe(tool.takesUrl ? 'https://a.example/a%3Fb' : 'https://a.example/a?b')
})

test.each([
  ['search_web', {}, ['*.wikipedia.org']],
  ['search_web', { searxng: ' ' }, ['*.wikipedia.org']],
  ['search_web', { searxng: 'http://localhost:8888/' }, ['localhost:8888']],
  ['get_weather', { weather: 'https://a.example/v1' }, ['geocoding-api.open-meteo.com', 'a.example']],
  ['fetch_page', {}, []],
  ['constructor', {}, []],
])('lists the hosts of %s with the service URLs %j', (toolName, serviceUrls, expectedHosts) => {
  expect(listToolHosts(toolName, serviceUrls)).toEqual(expectedHosts)
})
