import { Parser } from 'htmlparser2'

const NON_TEXT_TAGS = /^(script|style|noscript|template|svg|iframe|object|canvas|select|button|dialog|title)$/
const BOILERPLATE_TAGS = /^(nav|aside|footer)$/
const BOILERPLATE_ROLES = /^(navigation|banner|contentinfo|complementary|search|dialog)$/
const PARAGRAPH_TAGS = /^(p|h[1-6]|pre|blockquote|table|figure|section|article|hr)$/
const LINE_TAGS = /^(div|br|li|tr|dt|dd|ul|ol|dl|header|main|form|caption|figcaption|summary|address)$/

/** Concatenates text fragments, with at most one separator between two fragments. */
class TextBuilder {
  text = ''
  private separator = ''

  /** A stronger separator replaces a pending weaker one: blank line, then newline, then space. */
  addSeparator(separator: ' ' | '\n' | '\n\n'): void {
    if (this.separator !== '\n\n' && (separator !== ' ' || this.separator === '')) this.separator = separator
  }

  add(fragment: string): void {
    this.text += this.text ? this.separator + fragment : fragment
    this.separator = ''
  }
}

function isExcludedElement(
  name: string,
  { hidden, role = '', style = '', ...otherAttributes }: Record<string, string>,
): boolean {
  const isHidden = hidden !== undefined || otherAttributes['aria-hidden'] === 'true' || /display:\s*none/.test(style)
  return isHidden || NON_TEXT_TAGS.test(name) || BOILERPLATE_TAGS.test(name) || BOILERPLATE_ROLES.test(role)
}

/**
 * Extracts the visible text of `html`, or of its `<main>` element if present, with Markdown headings, lists and rows.
 */
export function extractReadableText(html: string): { title: string; text: string } {
  const [fullText, mainText] = [new TextBuilder(), new TextBuilder()]
  const openElements: { name: string; skipped: boolean; inMain: boolean; verbatim: boolean }[] = [
    { name: '', skipped: false, inMain: false, verbatim: false },
  ]
  let title = ''
  /** The Markdown prefix of a heading or list item, buffered until the element has text. */
  let marker = ''
  const write = (update: (builder: TextBuilder) => void): void => {
    const { skipped, inMain } = openElements.at(-1)!
    if (!skipped) (inMain ? [fullText, mainText] : [fullText]).forEach(update)
  }
  const addBreak = (name: string): void => {
    if (PARAGRAPH_TAGS.test(name)) write((builder) => builder.addSeparator('\n\n'))
    else if (LINE_TAGS.test(name)) write((builder) => builder.addSeparator('\n'))
  }
  new Parser({
    onopentag(name, attributes) {
      const parent = openElements.at(-1)!
      openElements.push({
        name,
        skipped: parent.skipped || isExcludedElement(name, attributes),
        inMain: parent.inMain || name === 'main' || attributes.role === 'main',
        verbatim: parent.verbatim || name === 'pre',
      })
      addBreak(name)
      if (/^h[1-6]$/.test(name)) marker = `${'#'.repeat(Number(name[1]))} `
      else if (name === 'li') marker = '- '
      else if (name === 'td' || name === 'th')
        write((builder) => (builder.addSeparator(' '), builder.add('|'), builder.addSeparator(' ')))
    },
    ontext(text) {
      const { name, skipped, verbatim } = openElements.at(-1)!
      if (name === 'title' && !openElements.at(-2)!.skipped) title += text
      if (skipped) return
      const fragment = verbatim ? text : text.trim().replace(/\s+/g, ' ')
      write((builder) => {
        if (!verbatim && /^\s/.test(text)) builder.addSeparator(' ')
        if (fragment) builder.add(marker + fragment)
        if (!verbatim && /\s/.test(text.at(-1)!)) builder.addSeparator(' ')
      })
      if (fragment) marker = ''
    },
    onclosetag(name) {
      addBreak(name)
      if (/^(h[1-6]|li)$/.test(name)) marker = ''
      if (openElements.length > 1) openElements.pop()
    },
  }).end(html)
  return { title: title.trim().replace(/\s+/g, ' '), text: (mainText.text || fullText.text).trimEnd() }
}
