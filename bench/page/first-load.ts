import { gzipSync } from 'node:zlib'
import { printTable } from '../table.ts'
import { browser, DAGSCOPE_URL, servePeer } from './harness.ts'

/** Returns the gzipped size in kB of everything fetched until `readySelector` matches. */
async function measureLoadKb(url: string, readySelector: string): Promise<number> {
  const page = await browser.newPage()
  const bodies: Promise<Buffer>[] = []
  page.on('response', (response) => bodies.push(response.body()))
  await page.goto(url)
  await page.locator(readySelector).first().waitFor({ state: 'attached' })
  return (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length / 1000, 0)
}

const [dagscopeKb, peerKb] = [
  await measureLoadKb(DAGSCOPE_URL, '[data-node-id]'),
  await measureLoadKb(await servePeer(), '#root'),
]
printTable(
  'First load',
  ['dagscope, kB', 'Plain React Flow, kB', 'Size ratio'],
  [[dagscopeKb, peerKb, dagscopeKb / peerKb]],
)
await browser.close()
