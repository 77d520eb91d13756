// Records the README's animation from the built page. Needs ffmpeg on PATH: npm run build && node scripts/capture.js
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chromium } from '@playwright/test'
import { findBrowser } from './find-browser.js'

const FRAMES_PER_SECOND = 6
const RUN_FRAMES = 36
const PALETTE = 'split[a][b];[a]palettegen=stats_mode=full[p];[b][p]paletteuse=dither=none'
const input = `-loglevel error -y -framerate ${FRAMES_PER_SECOND} -f image2pipe -i -`.split(' ')
const ffmpeg = spawn('ffmpeg', [...input, '-filter_complex', PALETTE, 'docs/capture.gif'], { stdio: ['pipe', 1, 2] })
const server = spawn(process.execPath, ['dist/cli/dagscope.js', 'open', '--port', '0', '--no-browser', '--json'])
const browser = await chromium.launch({ executablePath: findBrowser() })
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, reducedMotion: 'reduce' })
  const timeline = page.getByRole('slider', { name: 'Timeline' })
  async function captureFrames(seconds = 1 / FRAMES_PER_SECOND) {
    await page.mouse.move(0, 0)
    await page.evaluate(() => document.activeElement.blur())
    const frame = await page.screenshot({ animations: 'disabled' })
    for (let count = 0; count < seconds * FRAMES_PER_SECOND; count++) ffmpeg.stdin.write(frame)
  }

  await page.goto(JSON.parse(await once(server.stdout, 'data')).url)
  await page.locator('[data-node-id]').first().waitFor()
  await captureFrames(1)
  await page.getByLabel('Speed').selectOption({ label: 'Max' })
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  await page.locator('[data-run-status=degraded]').waitFor()
  await page.getByLabel('Speed').selectOption('1')
  // Seeking gives evenly spaced frames, regardless of how long a screenshot takes.
  const duration = Number(await timeline.getAttribute('max'))
  for (let frame = 1; frame < RUN_FRAMES; frame++) {
    await timeline.fill(String(Math.floor((duration * frame) / RUN_FRAMES)))
    await captureFrames()
  }
  await page.getByRole('button', { name: 'To the end' }).click()
  await captureFrames(1.5)
  for (const node of ['[data-status=skipped]', '[data-node-id=weather]']) {
    await page.locator(`${node} .card-name`).last().click()
    await page.locator('.why').waitFor()
    await captureFrames(2.5)
  }
} finally {
  await browser.close()
  server.kill()
  ffmpeg.stdin.end()
}
