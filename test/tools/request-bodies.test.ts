import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { DomUtils, parseDocument } from 'htmlparser2'
import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { callHttp } from '../support/http.ts'
import { startMockServer } from '../support/loopback.ts'

const FORM = 'application/x-www-form-urlencoded'
const VALUE = '{{ $.input.value }}'
const ALLOW_LOOPBACK = { allowHosts: ['127.0.0.1'] }

/** Returns a function that makes one call, and resolves to the received request, or else to the node's error. */
async function createSender() {
  const { url, requests } = await startMockServer((response) => response.end())
  return async (params, value) => {
    const { error } = await callHttp(
      { url, ...params },
      { input: { value, headers: { 'Content-Type': FORM } }, ...ALLOW_LOOPBACK },
    )
    return requests.pop() ?? { error }
  }
}

const createBodyParams = (type, body) => ({ headers: { 'Content-Type': type }, body })
const parseJson = ({ body }) => JSON.parse(body)
const parseForm = async ({ body, headers }) => Object.fromEntries(await new Response(body, { headers }).formData())

function parseXml({ body }) {
  const [root] = parseDocument(body, { xmlMode: true }).children
  return { a: root.attribs.a, b: DomUtils.textContent(root) }
}

test('form-body.yaml sends a form', async () => {
  const { url, requests } = await startMockServer((response) => response.end())
  const plan = readFileSync(new URL('../cases/form-body.yaml', import.meta.url), 'utf8')
  await run(plan, { input: { base: url }, ...ALLOW_LOOPBACK }).result
  expect(requests).toMatchObject([{ body: 'loaf=rye+%26+seed&count=2', headers: { 'content-type': FORM } }])
})

test.each([
  ['a JSON string', createBodyParams('application/json', `{"a": "${VALUE}", "\\u0062": ${VALUE}}`), parseJson],
  ['a form string', createBodyParams(`${FORM}; charset=UTF-8`, `a=${VALUE}&b=${VALUE}`), parseForm],
  [
    'a form string whose type is a reference',
    { headers: '{{ $.input.headers }}', body: `a=${VALUE}&b=${VALUE}` },
    parseForm,
  ],
  ['a form object', createBodyParams(FORM, { a: VALUE, b: VALUE, omitted: null }), parseForm],
  ['a multipart object', createBodyParams('multipart/form-data', { a: VALUE, b: VALUE }), parseForm],
  ['an XML string', createBodyParams('application/soap+xml', `<r a="${VALUE}">${VALUE}</r>`), parseXml],
  ['CDATA', createBodyParams('text/xml', `<r a='${VALUE}'><![CDATA[${VALUE}]]></r>`), parseXml],
])('any string round-trips through %s', async (_, params, parse) => {
  const send = await createSender()
  const unit = fc.constantFrom(...'"\'\\&=+%<>{}, \r\n\tü🐝', ']]>', '&amp;', '\r\n--dagscope-0-boundary')
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 6 }), async (value) => {
      expect(await parse(await send(params, value))).toEqual({ a: value, b: value })
    }),
    { seed: 1, numRuns: 50 },
  )
})

test.each([
  [createBodyParams('application/json', `{"a": ${VALUE}}`), { list: [1, null] }, '{"a": {"list":[1,null]}}'],
  [createBodyParams('application/json', `${VALUE}\n`), '{"a": 1}', '{"a": 1}\n'],
  [createBodyParams('text/plain', `Say "${VALUE}"`), 'a"&', 'Say "a"&"'],
  [createBodyParams('text/plain', { a: VALUE }), 1, '{"a":1}'],
  [createBodyParams('application/x-ndjson', [{ a: VALUE }, {}]), 1, '{"a":1}\n{}\n'],
  [createBodyParams(FORM, { a: VALUE }), [1, 2], 'a=1&a=2'],
])('%j with %j sends %j', async (params, value, expected) =>
  expect((await (await createSender())(params, value)).body).toBe(expected),
)

const MULTIPART = createBodyParams(
  'multipart/form-data; boundary=edge',
  `--edge\r\nContent-Disposition: form-data; name="a"; filename="{{ $.input.value[0] }}"\r\n\r\n{{ $.input.value[1] }}\r\n--edge--`,
)

test('a multipart string accepts values that do not terminate a part', async () => {
  const { a: file } = await parseForm(await (await createSender())(MULTIPART, ['a.txt', '"one"\r\ntwo']))
  expect([file.name, await file.text()]).toEqual(['a.txt', '"one"\r\ntwo'])
})

test.each([
  [createBodyParams('application/xml', { a: 1 }), '', 'an object, which cannot be sent as application/xml'],
  [createBodyParams(FORM, [1]), '', 'a list, which cannot be sent as'],
  [createBodyParams('text/plain; charset=iso-8859-1', VALUE), 'ü', 'is sent in UTF-8'],
  [createBodyParams('application/json', `{"a": "\\${VALUE}"}`), '"', 'incomplete escape'],
  [createBodyParams('text/xml', `<a>${VALUE}</a>`), '\u0001', 'control character'],
  [MULTIPART, ['a"; name="b', ''], 'would end its part'],
  [MULTIPART, ['a.txt', '\r\n--edge--'], 'would end its part'],
  [{ body: VALUE }, '\uD800', 'unpaired surrogate'],
  [{ query: { a: VALUE } }, '\uD800', 'unpaired surrogate'],
  [{ headers: { Cookie: `lang=${VALUE}` } }, 'en; role=admin', 'would end its cookie'],
])('%j with %j is rejected', async (params, value, cause) =>
  expect((await (await createSender())(params, value)).error).toContain(cause),
)

test('escapes a value inside a quoted string in a header', async () => {
  const { headers } = await (
    await createSender()
  )({ headers: { 'api-arg': `{"path": "${VALUE}"}`, note: `a ${VALUE}` } }, 'b"\\')
  expect([JSON.parse(headers['api-arg']), headers.note]).toEqual([{ path: 'b"\\' }, 'a b"\\'])
})
