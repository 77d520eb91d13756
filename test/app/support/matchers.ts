import { expect } from 'vitest'
import { getText, isDisabled, isVisible, matchesText, waitUntil } from './locator.ts'

/** Returns a matcher that polls until `isMatch(getActual(locator, ...args), ...args)` holds, or fails to with `not`. */
function createMatcher(getActual, isMatch = (actual) => actual) {
  return async function (locator, ...args) {
    const { isNot = false, utils } = this
    const assertMatch = () => {
      const actual = getActual(locator, ...args)
      if (Boolean(isMatch(actual, ...args)) === isNot)
        throw new Error(
          `"${locator.description}": expected ${isNot ? 'not ' : ''}${args.join(' ') || true}, got ${utils.stringify(actual)}.`,
        )
    }
    return waitUntil(assertMatch).then(
      () => ({ pass: !isNot, message: () => '' }),
      (error) => ({ pass: isNot, message: () => error.message }),
    )
  }
}

const matchesTexts = (texts, patterns) =>
  texts.length === patterns.length && texts.every((text, index) => matchesText(text, patterns[index], true))

// The matchers of a `Locator`. They retry, so each must be awaited.
expect.extend({
  toBeVisible: createMatcher((locator) => isVisible(locator.getElement())),
  toBeHidden: createMatcher((locator) => !locator.queryAll().some(isVisible)),
  toBeDisabled: createMatcher((locator) => isDisabled(locator.getElement())),
  toBeEnabled: createMatcher((locator) => !isDisabled(locator.getElement())),
  toBeChecked: createMatcher((locator) => locator.getElement().checked),
  toBeFocused: createMatcher((locator) => locator.getElement() === document.activeElement),
  toHaveCount: createMatcher((locator) => locator.queryAll().length, Object.is),
  toContainText: createMatcher((locator) => getText(locator.getElement()), matchesText),
  toHaveText: createMatcher(
    (locator) => locator.queryAll().map(getText),
    (texts, expected) => matchesTexts(texts, [expected].flat()),
  ),
  toHaveValue: createMatcher(
    (locator) => locator.getElement().value,
    (value, expected) => matchesText(value, expected, true),
  ),
  toHaveAttribute: createMatcher(
    (locator, name) => locator.getElement().getAttribute(name),
    (value, _name, expected) => value !== null && matchesText(value, expected, true),
  ),
})
