import { queryAllByRole, queryAllByText } from '@testing-library/react'
import { vi } from 'vitest'

/** Calls `callback` until it no longer throws, and returns its result. */
export const waitUntil = (callback) => vi.waitFor(callback, { timeout: 10_000, interval: 10 })

export const getText = (element) => element.textContent.replace(/\s+/g, ' ').trim()

export const matchesText = (text, pattern, exact = false) =>
  pattern instanceof RegExp ? pattern.test(text) : exact ? text === pattern : text.includes(pattern)

/** No style sheet is loaded, so only the markup can hide an element. */
export const isVisible = (element) =>
  !element.closest('[hidden], datalist, dialog:not([open]), details:not([open]) > :not(summary)')

export const isDisabled = (element) => element.matches(':disabled, [aria-disabled=true]')

function getLabel(element) {
  const labelId = element.getAttribute('aria-labelledby')
  const label = labelId ? document.getElementById(labelId) : element.labels?.[0]
  return element.getAttribute('aria-label') ?? (label ? getText(label) : undefined)
}

/** Approximates the accessible name. The full algorithm calls `getComputedStyle`, which is slow in jsdom. */
export const getName = (element) => getLabel(element) ?? (getText(element) || element.title)

/** A query that is evaluated on each use, with the same methods as a Playwright locator. */
export class Locator {
  constructor(
    readonly user,
    readonly description,
    readonly queryAll,
  ) {}

  #derive(description, queryAll) {
    return new Locator(this.user, `${this.description} > ${description}`, queryAll)
  }

  #search(description, queryDescendants) {
    return this.#derive(description, () => [...new Set(this.queryAll().flatMap(queryDescendants))])
  }

  locator(selector) {
    return this.#search(selector, (parent) => [...parent.querySelectorAll(selector)])
  }

  getByRole(role, { name, exact } = {}) {
    return this.#search(`${role} ${name ?? ''}`, (parent) =>
      queryAllByRole(parent, role, { hidden: true }).filter(
        (element) => (name === undefined || matchesText(getName(element), name, exact)) && isVisible(element),
      ),
    )
  }

  getByLabel(label, { exact } = {}) {
    return this.#search(`label ${label}`, (parent) =>
      [...parent.querySelectorAll('input, select, textarea, [aria-label]')].filter((element) =>
        matchesText(getLabel(element) ?? '', label, exact),
      ),
    )
  }

  getByText(text, { exact } = {}) {
    return this.#search(`text ${text}`, (parent) => queryAllByText(parent, (own) => matchesText(own, text, exact)))
  }

  getByTitle(title) {
    return this.#search(`title ${title}`, (parent) =>
      [...parent.querySelectorAll('[title]')].filter((element) => matchesText(element.title, title)),
    )
  }

  filter({ hasText }) {
    return this.#derive(`with ${hasText}`, () =>
      this.queryAll().filter((element) => matchesText(getText(element), hasText)),
    )
  }

  nth(index) {
    return this.#derive(`#${index}`, () => [this.queryAll().at(index)].filter(Boolean))
  }

  first() {
    return this.nth(0)
  }

  last() {
    return this.nth(-1)
  }

  /** Returns the match. Throws unless there is exactly one. */
  getElement() {
    const elements = this.queryAll()
    if (elements.length !== 1) throw new Error(`Expected 1 match for "${this.description}", found ${elements.length}.`)
    return elements[0]
  }

  /** Waits until a user can interact with the match, and returns it. */
  waitForActionable() {
    return waitUntil(() => {
      const element = this.getElement()
      const isBehindDialog = document.querySelector('dialog[open]') && !element.closest('dialog[open]')
      if (!isVisible(element) || isDisabled(element) || isBehindDialog || element.closest('[inert]'))
        throw new Error(`"${this.description}" is hidden, disabled or inert.`)
      return element
    })
  }

  async click() {
    await this.user.click(await this.waitForActionable())
  }

  /** Focuses the match and presses `shortcuts`. */
  async press(...shortcuts) {
    ;(await this.waitForActionable()).focus()
    await pressShortcuts(this.user, shortcuts)
  }

  async check() {
    if (!(await this.waitForActionable()).checked) await this.click()
  }

  /** Selects the option whose value or text is `option`. */
  async selectOption(option) {
    await this.user.selectOptions(await this.waitForActionable(), option)
  }

  /** Replaces the text with one key press for each character of `text`, and keeps the focus. `\n` is Enter. */
  async typeOver(text) {
    await this.click()
    await this.user.keyboard(`{Control>}a{/Control}${text === '' ? '{Backspace}' : escapeKeys(text)}`)
  }

  /** Replaces the text in one input event, which is faster than `typeOver`. */
  async fill(text) {
    await this.user.clear(await this.waitForActionable())
    if (text !== '') await this.user.paste(text)
  }
}

/** Presses each of `shortcuts`, such as `Control+Shift+z`, at the focus. */
export async function pressShortcuts(user, shortcuts) {
  for (const shortcut of shortcuts) {
    const modifiers = shortcut.split('+')
    const key = modifiers.pop()
    const [presses, releases] = [modifiers.map((name) => `{${name}>}`), modifiers.map((name) => `{/${name}}`)]
    await user.keyboard([...presses, key.length === 1 ? escapeKeys(key) : `{${key}}`, ...releases].join(''))
  }
}

/** Converts literal `text` to user-event's key syntax. */
export const escapeKeys = (text) => text.replace(/[{[]/g, '$&$&').replaceAll('\n', '{Enter}')
