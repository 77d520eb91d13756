import { expect, onTestFinished, test, vi } from 'vitest'
import { Locator } from './support/locator.ts'
import './support/matchers.ts'

const input = Object.assign(document.createElement('input'), { value: 'a', title: 'a', textContent: 'a' })
const locator = new Locator(undefined, 'input', () => [input])

test.for([
  ['toBeHidden'],
  ['toBeDisabled'],
  ['toBeChecked'],
  ['toBeFocused'],
  ['toHaveCount', 2],
  ['toContainText', 'b'],
  ['toHaveText', ['a', 'a']],
  ['toHaveValue', ''],
  ['toHaveAttribute', 'title', 'b'],
])('%s fails on a mismatch, and passes with `not`', async ([matcher, ...args]) => {
  // oxlint-disable-next-line vitest/valid-expect -- the matcher's name is computed
  await expect(locator).not[matcher](...args)
  // Checks once, instead of retrying until the timeout.
  const waitFor = vi.spyOn(vi, 'waitFor').mockImplementation(async (callback) => callback())
  onTestFinished(() => waitFor.mockRestore())
  await expect(expect(locator)[matcher](...args)).rejects.toThrow('"input": expected')
})
