import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { encodeCp1252, encodeUtf16Be, encodeUtf16Le } from '../support/encodings.ts'
import { startMockServer } from '../support/loopback.ts'

/** Each character of `text` is one byte. */
const toBytes = encodeCp1252
const GBK_WEATHER = '\xcc\xec\xc6\xf8'

async function callTool(tool, contentType, body, status = 200) {
  const { url } = await startMockServer((response) =>
    response.writeHead(status, contentType ? { 'content-type': contentType } : {}).end(body),
  )
  const nodes = [{ id: 'call', tool, params: tool === 'get_news' ? {} : { url }, retry: { max_attempts: 1 } }]
  return (await run(nodes, { allowHosts: ['127.0.0.1'], services: { news: url } }).result).nodes.call
}

test.each([
  ['£250 €', 'text/html', toBytes('<meta charset="windows-1252"><p>\xa3250 \x80')],
  ['天气', 'text/html', toBytes(`<meta http-equiv="Content-Type" content="text/html; charset=gbk"><p>${GBK_WEATHER}`)],
  ['天气', undefined, toBytes(`<!--${' '.repeat(2000)}--><meta charset=gb2312><p>${GBK_WEATHER}`)],
  ['header wins: ü', 'text/html; charset=utf-8', '<meta charset="gbk"><p>header wins: ü'],
  ['BOM wins: ü', 'text/html; charset=gbk', encodeUtf16Be('<p>BOM wins: ü')],
  ['undeclared: ü', 'text/html', '<p>undeclared: ü'],
])('fetch_page decodes %s', async (text, contentType, body) =>
  expect((await callTool('fetch_page', contentType, body)).output).toMatchObject({ text }),
)

test('get_news decodes a feed by its XML declaration', async () => {
  const feed =
    '<?xml version="1.0" encoding="ISO-8859-1"?><rss><channel><item><title>Müller</title></item></channel></rss>'
  expect((await callTool('get_news', 'application/rss+xml', toBytes(feed))).output.hits[0].title).toBe('Müller')
})

test.each([
  ['Müller', 'text/plain; charset=ISO-8859-1', toBytes('Müller')],
  ['Müller', 'text/csv', encodeUtf16Le('Müller')],
  ['Müller', 'application/octet-stream', encodeUtf16Le('Müller')],
  ['똠', 'text/plain; charset=euc-kr', toBytes('\x8c\x63')],
  [{ name: 'Müller' }, 'application/json', encodeUtf16Le('{"name":"Müller"}')],
  [{ name: '🐝' }, 'Application/JSON; charset=utf8mb4', '{"name":"🐝"}'],
  ['<meta charset=gbk>ü', 'text/plain', '<meta charset=gbk>ü'],
  [null, 'image/jpeg', toBytes('\xff\xd8\xff\xe0')],
  [null, 'application/octet-stream', toBytes('\x1f\x8b\x08')],
])('http decodes %j from %s', async (expected, contentType, body) =>
  expect((await callTool('http', contentType, body)).output.body).toEqual(expected),
)

test.each([
  ['http', 'text/plain', toBytes('Müller'), 'UTF-8'],
  ['http', undefined, toBytes('Müller'), 'UTF-8'],
  ['http', 'application/json', toBytes('"Müller"'), 'UTF-8'],
  ['http', 'text/plain', Buffer.from('no BOM', 'utf16le'), 'UTF-8'],
  ['fetch_page', 'text/html', toBytes('<meta charset=shift_jis><p>\x81'), 'Shift_JIS'],
  ['get_news', 'text/xml', toBytes('<rss><channel><title>Müller</title></channel></rss>'), 'UTF-8'],
])('%s rejects invalid text of type %s', async (tool, contentType, body, encoding) =>
  expect((await callTool(tool, contentType, body)).error).toContain(`is not valid ${encoding} text`),
)

test('an error status is reported although its body cannot be decoded', async () => {
  expect((await callTool('http', 'text/plain', toBytes('Müller'), 404)).error).toMatch(
    /^HTTP 404 .*\n.*not valid UTF-8/,
  )
})
