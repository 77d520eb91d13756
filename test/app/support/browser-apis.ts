// The browser APIs that the page uses and that jsdom does not implement.
import { Blob, File, resolveObjectURL } from 'node:buffer'
import { locks } from 'node:worker_threads'
import { onTestFinished, vi } from 'vitest'

/** jsdom computes no layout, so every element reports this size. */
const ELEMENT_SIZE = { width: 1280, height: 720 }

const focusBeforeDialog = new WeakMap()

function showModal() {
  if (this.open) return
  focusBeforeDialog.set(this, document.activeElement)
  this.open = true
  this.querySelector('[autofocus], :is(input, select, textarea, button):not([disabled], [hidden])')?.focus()
}

function closeDialog() {
  this.open = false
  focusBeforeDialog.get(this)?.focus()
  this.dispatchEvent(new Event('close'))
}

/** Performs the browser's default action for Escape, after the page's listeners have handled `event`. */
function closeDialogOnEscape(event) {
  const dialog = [...document.querySelectorAll('dialog[open]')].at(-1)
  if (event.key === 'Escape' && dialog) queueMicrotask(() => event.defaultPrevented || dialog.close())
}

/** React Flow's drag handlers read `event.view`, which user-event sets to null. Dragging is tested in a browser. */
function preventCanvasDrag(event) {
  if (event.target.closest('.react-flow')) event.stopPropagation()
}

/** Reports each element once, since sizes never change. */
class StaticResizeObserver {
  constructor(private readonly callback) {}

  observe(target) {
    // React Flow would replace a node's declared size with the reported one.
    if (!target.matches('.react-flow__node'))
      this.callback([{ target, contentRect: target.getBoundingClientRect() }], this)
  }

  unobserve() {}

  disconnect() {}
}

function defineProperties(target, descriptors) {
  for (const [name, descriptor] of Object.entries(descriptors)) {
    const original = Object.getOwnPropertyDescriptor(target, name)
    Object.defineProperty(target, name, { configurable: true, ...descriptor })
    onTestFinished(() => void (original ? Object.defineProperty(target, name, original) : delete target[name]))
  }
}

function defineValues(target, values) {
  const entries = Object.entries(values).map(([name, value]) => [name, { value, writable: true }])
  defineProperties(target, Object.fromEntries(entries))
}

/** Installs the APIs until the test ends. Returns the list to which each download is appended. */
export function installBrowserApis() {
  const { width, height } = ELEMENT_SIZE
  const downloads = []
  const recordDownload = (link) => downloads.push({ name: link.download, blob: resolveObjectURL(link.href) })
  const linkClick = vi.spyOn(HTMLAnchorElement.prototype, 'click').mockImplementation(function () {
    recordDownload(this)
  })
  // Node's `Blob` has `stream`, and passes through `structuredClone`. The page updates outside of `act`.
  defineValues(globalThis, { Blob, File, ResizeObserver: StaticResizeObserver, IS_REACT_ACT_ENVIRONMENT: false })
  defineValues(navigator, { locks })
  defineValues(HTMLDialogElement.prototype, { showModal, close: closeDialog })
  defineValues(Range.prototype, { getClientRects: () => [] })
  defineValues(Element.prototype, {
    getBoundingClientRect: () => new DOMRect(0, 0, width, height),
    scrollIntoView() {},
    scrollTo() {},
    setPointerCapture() {},
    releasePointerCapture() {},
  })
  defineProperties(HTMLElement.prototype, { offsetWidth: { value: width }, offsetHeight: { value: height } })
  defineProperties(Element.prototype, { clientWidth: { value: width }, clientHeight: { value: height } })
  document.addEventListener('keydown', closeDialogOnEscape, true)
  document.addEventListener('mousedown', preventCanvasDrag, true)
  onTestFinished(() => {
    document.removeEventListener('keydown', closeDialogOnEscape, true)
    document.removeEventListener('mousedown', preventCanvasDrag, true)
    linkClick.mockRestore()
  })
  return downloads
}
