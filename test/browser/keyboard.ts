import type { Locator, Page } from '@playwright/test'

/** Replaces the text of `box` with key presses, and leaves the focus in it. */
export async function typeOver(box: Locator, text: string) {
  await box.click()
  await box.press('ControlOrMeta+a')
  await (text === '' ? box.press('Backspace') : box.page().keyboard.type(text))
}

async function writeClipboard(page: Page, text: string) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.evaluate((content) => navigator.clipboard.writeText(content), text)
}

/** Pastes `text` at the focus, through the system clipboard. */
export async function pasteText(page: Page, text: string) {
  await writeClipboard(page, text)
  await page.keyboard.press('ControlOrMeta+v')
}
