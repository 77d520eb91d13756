import { describe, expect, test } from 'vitest'
import { EXAMPLES } from '../../src/app/examples/examples.ts'
import { planPrompt, run } from '../../src/index.ts'
import { detectLanguage } from '../../src/tools/builtin/shared/language.ts'
import { extractReadableText } from '../../src/tools/builtin/shared/html-text.ts'
import { startMockServer, startMockModel, sendJson } from '../support/loopback.ts'
import { handleServiceRequest, RSS_RESPONSE, getServiceUrls, WIKIPEDIA_RESPONSE } from '../support/services.ts'

const FAST_RETRY = { max_attempts: 3, base_delay: '1ms' }
const parseQuery = ({ url }) => Object.fromEntries(new URL(url, 'http://localhost').searchParams)

async function callTool(tool, params, options) {
  return (await run([{ id: 'call', tool, params, retry: FAST_RETRY }], options).result).nodes.call
}

/** Returns the URL that `tool` requests by default, using a mock client that sends nothing. */
async function getDefaultUrl(tool, params, text) {
  const requestedUrls = []
  await callTool(tool, params, {
    web: async ({ url }) => (requestedUrls.push(url), { status: 200, headers: {}, url: '', text }),
  })
  return requestedUrls[0]
}

describe('search_web', () => {
  test('returns Wikipedia pages in rank order, and sends a User-Agent', async () => {
    const server = await startMockServer(handleServiceRequest)
    const { output } = await callTool('search_web', { query: 'bees & 100% #1' }, { services: getServiceUrls(server) })
    expect(output.hits).toEqual([
      { title: 'Honey bee', url: 'https://wiki.test/Honey_bee', text: 'A bee that dances.' },
      { title: 'Beekeeping', url: 'https://wiki.test/Beekeeping', text: 'Keeping bees.' },
    ])
    expect(parseQuery(server.requests[0])).toMatchObject({ gsrsearch: 'bees & 100% #1', gsrlimit: '5', origin: '*' })
    expect(server.requests[0].headers['user-agent']).toMatch(/^dagscope\//)
  })

  test('selects the Wikipedia host by language, and rejects an invalid language code', async () => {
    const getHost = async (params) =>
      (await getDefaultUrl('search_web', params, JSON.stringify(WIKIPEDIA_RESPONSE)))?.host
    expect(await getHost({ query: '故宫' })).toBe('zh.wikipedia.org')
    expect(await getHost({ query: 'Lisboa', language: 'pt-BR' })).toBe('pt.wikipedia.org')
    expect(await getHost({ query: 'x', language: 'example.com/' })).toBeUndefined()
  })

  test.each([
    ['東京の天気', 'ja'],
    ['서울', 'ko'],
    ['Київ', 'uk'],
    ['Москва', 'ru'],
    ['Was ist eine Biene', 'de'],
    ['¿Qué es una abeja?', 'es'],
    ['café in São Paulo', 'en'],
    ['β decay', 'en'],
    ['convert IST to UTC', 'en'],
  ])('detects the language of %s as %s', (text, language) => expect(detectLanguage(text)).toBe(language))

  test.each([
    [{ batchcomplete: true }, { output: { hits: [] } }],
    [{ error: { code: 'cirrussearch-too-busy-error', info: 'Busy' } }, { attempts: 3 }],
    [
      { error: { code: 'cirrussearch-query-too-long', info: 'Too long' } },
      { attempts: 1, error: expect.stringContaining('Too long') },
    ],
    [{ hello: 'world' }, { error: expect.stringContaining('not in the format of the wikipedia service') }],
    ['<html>Sign in to the Wi-Fi', { error: expect.stringContaining('Check its URL') }],
  ])('handles a 200 response of %j', async (reply, expected) => {
    const server = await startMockServer((response) => sendJson(response, 200, reply))
    expect(await callTool('search_web', { query: 'x' }, { services: getServiceUrls(server) })).toMatchObject(expected)
  })

  test.each(['/searx', '/searx/', '/searx/search'])('queries SearXNG configured at %s', async (path) => {
    const results = ['a', 'b', 'c'].map((title) => ({ title, url: `https://${title}.test/`, content: 'text' }))
    const server = await startMockServer((response) => sendJson(response, 200, { results }))
    const { output } = await callTool(
      'search_web',
      { query: 'x', limit: 2 },
      { services: { searxng: server.url + path } },
    )
    expect(output.hits.map(({ title }) => title)).toEqual(['a', 'b'])
    expect(server.requests[0].url).toBe('/searx/search?q=x&format=json')
  })

  test.each([
    [403, '', { attempts: 1, error: expect.stringContaining('search.formats') }],
    [
      200,
      { results: [], unresponsive_engines: [['bing', 'CAPTCHA']] },
      { attempts: 3, error: expect.stringContaining('bing: CAPTCHA') },
    ],
  ])('reports the cause of a SearXNG failure with status %i', async (status, reply, expected) => {
    const { url } = await startMockServer((response) => sendJson(response, status, reply))
    expect(await callTool('search_web', { query: 'x' }, { services: { searxng: url } })).toMatchObject(expected)
  })
})

describe('get_weather', () => {
  test('geocodes the city, and returns its forecast in the local time zone', async () => {
    const server = await startMockServer(handleServiceRequest)
    const { output } = await callTool('get_weather', { city: '里斯本', days: 2 }, { services: getServiceUrls(server) })
    expect(output).toEqual({
      place: 'Lisbon, Portugal',
      temp: 31.5,
      sky: 'clear',
      rain: 60,
      wind: 12,
      humidity: 40,
      days: [
        { date: '2026-07-01', min: 20, max: 33, sky: 'showers', rain: 60 },
        { date: '2026-07-02', min: 18, max: 24, sky: 'thunderstorm', rain: null },
      ],
    })
    expect(server.requests.map(parseQuery)).toMatchObject([
      { name: '里斯本', language: 'zh' },
      { latitude: '38.7', longitude: '-9.1', forecast_days: '2', timezone: 'auto' },
    ])
  })

  test('fails without a retry for an unknown city', async () => {
    const services = getServiceUrls(await startMockServer(handleServiceRequest))
    expect(await callTool('get_weather', { city: 'Atlantis' }, { services })).toMatchObject({
      attempts: 1,
      error: expect.stringContaining('No location matches "Atlantis"'),
    })
  })
})

describe('get_news', () => {
  test('parses RSS, and applies the topic as a query or else as a local filter', async () => {
    const server = await startMockServer(handleServiceRequest)
    expect((await callTool('get_news', { topic: 'a&b' }, { services: getServiceUrls(server) })).output.hits).toEqual([
      {
        title: 'Trams & buses return',
        url: 'https://news.test/1',
        source: 'The Post',
        published: '2026-07-01T08:00:00.000Z',
        text: 'Lisbon cheers',
      },
      { title: 'Rain <soon>', url: 'https://news.test/2', source: 'The Daily', published: null, text: '' },
    ])
    expect(parseQuery(server.requests[0])).toEqual({ q: 'a&b' })
    const { output } = await callTool(
      'get_news',
      { topic: 'lisbon trams' },
      { services: { news: `${server.url}/rss` } },
    )
    expect(output.hits).toMatchObject([{ url: 'https://news.test/1' }])
  })

  test('parses Atom, and rejects a response that is not a feed', async () => {
    const atom = `<feed><title>Blog</title><entry><title>Hi</title><link rel="edit" href="no"/><link href="https://blog.test/1"/><updated>2026-07-01T10:00:00+02:00</updated><summary>Short</summary></entry></feed>`
    const { url } = await startMockServer((response, request) =>
      response.end(request.url === '/atom' ? atom : '<html>'),
    )
    expect((await callTool('get_news', {}, { services: { news: `${url}/atom` } })).output.hits).toEqual([
      { title: 'Hi', url: 'https://blog.test/1', source: 'Blog', published: '2026-07-01T08:00:00.000Z', text: 'Short' },
    ])
    expect((await callTool('get_news', {}, { services: { news: url } })).error).toContain('Check its URL')
  })

  test.each([
    [{ topic: 'headlines' }, '/rss?hl=en-US&gl=US&ceid=US:en'],
    [{ topic: '电池' }, '/rss/search?q=电池+when:30d&hl=zh-CN&gl=CN&ceid=CN:zh-Hans'],
    [{ language: 'de' }, '/rss?hl=de&gl=DE&ceid=DE:de'],
    [{ language: 'pt' }, '/rss?hl=pt-BR&gl=BR&ceid=BR:pt-419'],
  ])('selects the Google News edition for %j', async (params, path) => {
    expect(decodeURIComponent((await getDefaultUrl('get_news', params, RSS_RESPONSE)).href)).toBe(
      `https://news.google.com${path}`,
    )
  })
})

describe('fetch_page', () => {
  const ALLOW_LOOPBACK = { allowHosts: ['127.0.0.1'] }
  const startServer = (type, body) =>
    startMockServer((response) => response.writeHead(200, { 'content-type': type }).end(body))

  test('extracts the visible main text as Markdown', () => {
    const html = `<title> Bees &amp;\n wasps </title><style>p{}</style><nav>Menu</nav><div>Cookies?</div>
      <main><h1><a>Bees</a></h1><svg><title>icon</title></svg><p>They <b>dan</b>ce,\n <i>and</i> hum.<p hidden>Secret</p>
      <ul><li>One<li><p>Two</p></ul><table><tr><th>a<th>b<tr><td>1<td>2</table><pre>if x:\n  y</pre><script>no()</script></main>`
    expect(extractReadableText(html)).toEqual({
      title: 'Bees & wasps',
      text: '# Bees\n\nThey dance, and hum.\n\n- One\n\n- Two\n\n| a | b\n| 1 | 2\n\nif x:\n  y',
    })
    expect(extractReadableText('<div>'.repeat(20_000) + 'deep').text).toBe('deep')
  })

  test('truncates a long page at a code point boundary, and sets truncated', async () => {
    const { url } = await startServer('text/html; charset=utf-8', '<p>蜜蜂🐝 dance')
    const { output } = await callTool('fetch_page', { url, max_length: 3 }, ALLOW_LOOPBACK)
    expect(output).toEqual({ title: '', url: `${url}/`, text: '蜜蜂', truncated: true })
  })

  test.each([
    ['application/pdf', '%PDF', 'is application/pdf'],
    ['text/html', '<div id="app"></div><script src="app.js"></script>', 'may need JavaScript'],
    ['text/html', Buffer.from('c3dbb7e4cce8cee8b5b8b5b8', 'hex'), 'is not valid UTF-8 text'],
  ])('rejects an unreadable %s response', async (type, body, expectedMessage) => {
    const { url } = await startServer(type, body)
    expect(await callTool('fetch_page', { url }, ALLOW_LOOPBACK)).toMatchObject({
      attempts: 1,
      error: expect.stringContaining(expectedMessage),
    })
  })

  test('blocks a private host, even if it is configured as a service', async () => {
    const server = await startMockServer(handleServiceRequest)
    expect((await callTool('fetch_page', { url: server.url }, { services: getServiceUrls(server) })).status).toBe(
      'failed',
    )
    expect(server.requests).toEqual([])
  })
})

describe('real runs against mock services', () => {
  async function createEnvironment() {
    const model = await startMockModel('Some words')
    return {
      services: getServiceUrls(await startMockServer(handleServiceRequest)),
      model: { baseUrl: model.url, model: 'm' },
    }
  }

  test.each(['Research, write, review, save', 'A morning briefing', 'A search race', 'Retrieval with a quality check'])(
    'the example "%s" runs to completion',
    async (name) => {
      const { text } = EXAMPLES.find((example) => example.text.includes(`name: ${name}\n`))
      const { status, nodes } = await run(text, await createEnvironment()).result
      expect(status).toMatch(/done|degraded/)
      expect(Object.values(nodes).filter(({ reason }) => ['error', 'bad_input'].includes(reason))).toEqual([])
    },
  )

  test.each([
    'Get the weather in Lisbon and the news, and if it is above 30 write a warning',
    'Search for honeybees and save it',
    '查一下北京和上海的天气，然后写一份出行建议',
  ])('the rule-based plan for "%s" succeeds', async (prompt) => {
    const { draft } = await planPrompt(prompt)
    expect((await run(draft, await createEnvironment()).result).status).toBe('done')
  })
})
