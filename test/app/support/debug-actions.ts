import { Locator } from './locator.ts'

export const getBreakpointButton = (app, id) => app.getButton(`Breakpoint on ${id}`)

export async function openDebugSection(app, id) {
  await app.selectNode(id)
  await app.inspector.getByText('Breakpoints and pin').click()
}

export async function setBreakpoint(app, id, label) {
  await openDebugSection(app, id)
  await app.inspector.getByRole('checkbox', { name: label }).check()
}

/** Returns the definition of `term` in the open dialog. */
export function getDefinition(app, term) {
  const terms = app.dialog.locator('dt').getByText(term, { exact: true })
  return new Locator(app.user, `definition of ${term}`, () =>
    terms.queryAll().map((element) => element.nextElementSibling),
  )
}
