import { configure } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import { onTestFinished, vi } from 'vitest'
import { EDITOR_FEATURES } from '../../../src/app/entries/editor-features.ts'
import { renderApp, syncLanguage } from '../../../src/app/shell/render-app.tsx'
import { closeStaleDialogs } from '../../../src/app/shell/stale-dialogs.ts'
import { initializeApp } from '../../../src/app/state/library/startup.ts'
import { installBrowserApis } from './browser-apis.ts'
import { EditorPage } from './editor-page.ts'
import { waitUntil } from './locator.ts'
import { createStore, createWorkspace } from './workspace.ts'

// The page schedules its own renders, as in a browser. React's production build has no `act` to wrap events in.
configure({ eventWrapper: (dispatch) => dispatch() })

/** The state that the tabs of one test share. */
class Browser {
  readonly store = createStore()
  readonly downloads = installBrowserApis()
  readonly user = userEvent.setup({ delay: null, pointerEventsCheck: 0, skipHover: true })
  readonly tabs = []
  activeTab

  constructor() {
    const initialUrl = location.href
    // The tabs share one window, so a listener is attributed to a tab by its abort signal.
    const addListener = addEventListener
    const spy = vi.spyOn(globalThis, 'addEventListener').mockImplementation((type, listener, options) => {
      const tab = options?.signal && this.tabs.find(({ workspace }) => workspace?.signal === options.signal)
      addListener(type, tab ? (event) => tab === this.activeTab && listener(event) : listener, options)
    })
    onTestFinished(() => {
      spy.mockRestore()
      document.body.replaceChildren()
      jsdom.reconfigure({ url: initialUrl })
    })
  }
}

/** A tab with the editor. Only the active tab is in the document, receives window events and owns `sessionStorage`. */
class Tab {
  workspace
  readonly container = document.createElement('div')
  #sessionEntries = {}

  constructor(
    readonly browser,
    readonly options,
  ) {
    this.user = browser.user
    this.downloads = browser.downloads
    browser.tabs.push(this)
  }

  /** Makes this the active tab, and returns the root of its content, which includes portals. */
  activate() {
    const { activeTab } = this.browser
    if (activeTab === this) return document.body
    if (activeTab) {
      activeTab.#sessionEntries = Object.fromEntries(Object.entries(sessionStorage))
      activeTab.container.remove()
      sessionStorage.clear()
    }
    for (const [key, value] of Object.entries(this.#sessionEntries)) sessionStorage.setItem(key, value)
    document.body.append(this.container)
    this.browser.activeTab = this
    return document.body
  }

  /** Starts the editor as `entries/editor.tsx` does. */
  async load(url) {
    this.activate()
    if (url) jsdom.reconfigure({ url: new URL(url, location.href).href })
    const { initialize = initializeApp, ...workspaceOptions } = this.options
    const workspace = createWorkspace({ store: this.browser.store, features: EDITOR_FEATURES, ...workspaceOptions })
    this.workspace = workspace
    await syncLanguage(workspace)
    closeStaleDialogs(workspace)
    await initialize(workspace)
    renderApp(workspace, this.container, { iconUrl: 'icon.svg' })
    await waitUntil(() => new EditorPage(this).locator('.app').getElement())
  }

  /** Dispatches the events of a closing page, and disposes the workspace. */
  unload() {
    this.activate()
    for (const type of ['beforeunload', 'pagehide']) dispatchEvent(new Event(type, { cancelable: true }))
    this.workspace.dispose()
  }

  reload() {
    this.unload()
    return this.load()
  }
}

/**
 * Renders the editor on the real workers and store, and returns its page object. It opens at `url`, in a new tab of the
 * browser of the page `sibling`, or else in a new browser. `options.initialize` replaces `initializeApp`, and the
 * other `options` are passed to `createWorkspace`.
 */
export async function openEditor({ url, sibling, ...options } = {}) {
  const tab = new Tab(sibling?.tab.browser ?? new Browser(), options)
  await tab.load(url)
  return new EditorPage(tab)
}
