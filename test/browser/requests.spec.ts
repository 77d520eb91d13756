import { encodeCp1252 } from '../support/encodings.ts'
import { createHttpNode } from '../support/mock-server.ts'
import { expect } from './app.ts'
import { test } from './static-host.ts'

test('responses to direct browser requests are decoded by their declared charset, and two such runs compare as equal', async ({
  app,
  page,
  startMockServer,
}) => {
  const server = await startMockServer(({ response, count }) =>
    response
      .writeHead(200, { 'content-type': 'text/html', expires: new Date(count * 1000).toUTCString() })
      .end(encodeCp1252('<meta charset=gbk>\xcc\xec\xc6\xf8')),
  )
  await app.openPlan({ nodes: [createHttpNode('a', server)], output: '{{ $.a.body }}' })
  await app.runForReal()
  await app.expectRun('done')
  await expect(page.getByText('天气').first()).toBeVisible()
  await app.getButton('Run').click()
  await expect
    .poll(() => server.calls.map(({ headers }) => headers['sec-fetch-site']))
    .toEqual(['same-site', 'same-site'])
  await app.expectRun('done')
  await app.getButton('Compare').click()
  await expect(page.getByRole('dialog')).toContainText('Every node ended the same way in both.')
})
