import { readFileSync } from 'node:fs'
import { SAVED_BUILDS, getSavedFixturePath } from '../support/saved.ts'
import { App, expect, test } from './app.ts'

for (const build of SAVED_BUILDS)
  test(`browser storage from build ${build} opens without data loss`, async ({ browser, siteUrl }) => {
    const storage = JSON.parse(readFileSync(getSavedFixturePath(build, 'browser.json'), 'utf8'))
    const origins = [{ ...storage, origin: new URL(siteUrl).origin }]
    const page = await browser.newPage({ storageState: { cookies: [], origins } })
    const app = new App(page)
    await page.goto(siteUrl)
    await expect(page.getByLabel('Title')).toHaveValue('Kept 计划, edited')
    expect(await app.downloadText('plan')).toBe(readFileSync(getSavedFixturePath(build, 'plan.yaml'), 'utf8'))
    await expect(app.getButton('Breakpoint on last')).toHaveAttribute('aria-pressed', 'true')

    await page.locator('.run-list li button').first().click()
    await app.expectRun('degraded')
    await app.expectNodes({ last: 'done', never: 'skipped', slow: 'cancelled', helped: 'done' })

    await app.getButton('Settings').first().click()
    await expect(page.getByLabel('Base URL')).toHaveValue('http://localhost:11434/v1')
    await expect(page.getByLabel('API key', { exact: true })).toHaveValue('dummy-key')
    await page.close()
  })
