import { acceptCompletion, autocompletion } from '@codemirror/autocomplete'
import { defaultKeymap, indentWithTab } from '@codemirror/commands'
import { yaml } from '@codemirror/lang-yaml'
import { syntaxHighlighting } from '@codemirror/language'
import { linter, lintGutter, type Diagnostic } from '@codemirror/lint'
import { Annotation, type ChangeSpec } from '@codemirror/state'
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view'
import { classHighlighter } from '@lezer/highlight'
import { getNodeRanges } from '../../../formats/yaml-patch/patch-text.ts'
import { applyFix, describeFix, listFixes } from '../../editing/fixes.ts'
import { getDocumentTextAsync } from '../../state/editing/document-text.ts'
import { editPlan, redoEdit, undoEdit } from '../../state/editing/edit-plan.ts'
import { getDocumentText, handleTypedText } from '../../state/editing/plan-text.ts'
import { isLargeDocument, type PlanDocument } from '../../state/plan-document.ts'
import type { PlanSession } from '../../state/plan-session.ts'
import type { Workspace } from '../../state/workspace.ts'
import { t, translateMessage } from '../../ui/i18n/translate.ts'
import { applyChanges, normalizeLineBreaks } from './line-breaks.ts'
import { createCompletionExtension } from './source-completion.ts'

const SYNC_DEBOUNCE_MS = 250

const storeUpdateAnnotation = Annotation.define<boolean>()

const CLIPBOARD_EVENTS = ['input.paste', 'input.drop', 'move.drop', 'delete.cut']

/**
 * Returns a change that replaces only the range where `before` and `after` differ, to preserve the cursor and scroll
 * position.
 */
function computeMinimalChange(before: string, after: string): ChangeSpec {
  let from = 0
  let suffixLength = 0
  const minLength = Math.min(before.length, after.length)
  while (from < minLength && before[from] === after[from]) from++
  while (suffixLength < minLength - from && before.at(-1 - suffixLength) === after.at(-1 - suffixLength)) suffixLength++
  return { from, to: before.length - suffixLength, insert: after.slice(from, after.length - suffixLength) }
}

async function getDiagnostics(workspace: Workspace, { state: { doc } }: EditorView): Promise<Diagnostic[]> {
  const { problems, draft } = await workspace.getService('textWorker').read(doc.toString())
  return problems.map((result) => {
    const line = doc.line(Math.min(result.line ?? 1, doc.lines))
    const from = Math.min(line.from + (result.column ?? 1) - 1, line.to)
    const actions = draft
      ? listFixes(result, draft).map((fix) => ({
          name: describeFix(fix),
          apply: () => void editPlan(workspace, (plan) => applyFix(plan, fix)),
        }))
      : []
    return {
      from,
      to: from + /^[^,{}[\]]*/.exec(doc.sliceString(from, line.to))![0].length,
      severity: result.severity,
      message: translateMessage(result),
      actions,
    }
  })
}

/**
 * Mounts a CodeMirror view in `parent`, synchronized in both directions with `plan` and the selection. Returns a
 * cleanup function.
 */
export function mountEditor(workspace: Workspace, plan: PlanSession, parent: HTMLElement): () => void {
  let ranges = new Map<string, [number, number]>()
  // Text that does not parse has no ranges, so the previous ones are kept as an approximation.
  const setRangesIfNonEmpty = (result: typeof ranges): void => void (result.size && (ranges = result))
  const getNodeIdAtOffset = (offset: number): string =>
    [...ranges]
      .filter(([, [from, to]]) => from <= offset && offset <= to)
      .toSorted((a, b) => b[1][0] - a[1][0])[0]?.[0] ?? ''
  const createKeyBinding = (key: string, action: () => void): { key: string; run: () => boolean } => ({
    key,
    run: () => (action(), true),
  })

  /** The editor's content with its original line breaks. */
  let text = plan.state.document.text
  let pastedText = ''

  const view: EditorView = new EditorView({
    parent,
    doc: normalizeLineBreaks(text),
    extensions: [
      lineNumbers(),
      highlightActiveLine(),
      EditorView.lineWrapping,
      yaml(),
      syntaxHighlighting(classHighlighter),
      autocompletion({ icons: false }),
      createCompletionExtension(workspace, getNodeIdAtOffset),
      linter((editorView) => getDiagnostics(workspace, editorView), { delay: 200 }),
      lintGutter(),
      // Syncs the text on focus and the plan on blur, so that neither is edited while it is stale.
      EditorView.domEventObservers({
        focus: () => syncText(),
        blur: () => plan.flushUnparsedText(),
        paste: ({ clipboardData }) => void (pastedText = clipboardData?.getData('text/plain') ?? ''),
      }),
      // The page opens a dropped file, so the editor must not also insert it.
      EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
      // The text and the canvas share one undo history. Ctrl+Enter is reserved for the Run command.
      keymap.of([
        createKeyBinding('Mod-z', () => undoEdit(workspace)),
        createKeyBinding('Mod-Shift-z', () => redoEdit(workspace)),
        createKeyBinding('Mod-y', () => redoEdit(workspace)),
        { key: 'Tab', run: acceptCompletion },
        indentWithTab,
        ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
      ]),
      EditorView.contentAttributes.of({ 'aria-label': t('editing.sourceLabel'), tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, changes, transactions, startState, state }) => {
        if (docChanged) updateRanges()
        if (docChanged && !transactions.some((transaction) => transaction.annotation(storeUpdateAnnotation))) {
          const isUserEvent = (name: string): boolean =>
            transactions.some((transaction) => transaction.isUserEvent(name))
          const isReplacedByPaste =
            isUserEvent('input.paste') && normalizeLineBreaks(pastedText) === state.doc.toString()
          text = isReplacedByPaste ? pastedText : applyChanges(text, startState.doc, changes)
          handleTypedText(workspace, text, CLIPBOARD_EVENTS.some(isUserEvent))
        } else if (transactions.some((transaction) => transaction.isUserEvent('select'))) {
          const id = getNodeIdAtOffset(state.selection.main.head)
          if (id && id !== workspace.view.state.selected[0]) workspace.view.selectNodes([id])
        }
      }),
    ],
  })

  function updateRanges(): void {
    const { doc } = view.state
    if (!isLargeDocument(plan.state.document)) return setRangesIfNonEmpty(getNodeRanges(doc.toString()))
    setTimeout(
      async () =>
        view.state.doc === doc &&
        setRangesIfNonEmpty(await workspace.getService('textWorker').getNodeRanges(doc.toString())),
      SYNC_DEBOUNCE_MS,
    )
  }

  /** The document whose text was last loaded into the editor. */
  let displayedDocument: PlanDocument | undefined
  let timer: ReturnType<typeof setTimeout> | undefined
  function syncText(): void {
    const { document } = plan.state
    if (document === displayedDocument || plan.state.unparsed) return
    displayedDocument = document
    text = getDocumentText(document)
    const [before, after] = [view.state.doc.toString(), normalizeLineBreaks(text)]
    if (before !== after)
      view.dispatch({ changes: computeMinimalChange(before, after), annotations: storeUpdateAnnotation.of(true) })
  }
  /** Syncs the text with the plan. For a large plan edited outside the editor, the sync is debounced. */
  function scheduleTextSync(): void {
    const { document } = plan.state
    clearTimeout(timer)
    if (view.hasFocus || document.textIs !== 'behind' || !isLargeDocument(document)) return syncText()
    timer = setTimeout(async () => {
      await getDocumentTextAsync(workspace, document)
      if (plan.state.document === document) syncText()
    }, SYNC_DEBOUNCE_MS)
  }
  updateRanges()
  scheduleTextSync()

  const unsubscribePlan = plan.subscribe(({ document }, before) => document !== before.document && scheduleTextSync())
  const unsubscribeSelection = workspace.view.subscribe(({ selected }, before) => {
    const range = selected !== before.selected && !view.hasFocus && ranges.get(selected[0] ?? '')
    const anchor = range && Math.min(range[0], view.state.doc.length)
    if (typeof anchor === 'number')
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'start', yMargin: 40 }) })
  })
  return () => {
    clearTimeout(timer)
    unsubscribePlan()
    unsubscribeSelection()
    view.destroy()
  }
}
