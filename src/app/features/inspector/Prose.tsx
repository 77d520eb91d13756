import { memo, type ReactNode } from 'react'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'

/** Longer text is rendered as plain text, because parsing it on each streamed chunk would block the main thread. */
const MAX_MARKDOWN_CHARACTERS = 30_000
const PLUGINS = [remarkGfm]

const renderLink = (href: string | undefined, text: ReactNode): ReactNode => (
  <a href={href} title={href} target="_blank" rel="noopener noreferrer">
    {text}
  </a>
)

/** Images are rendered as links, because loading one would leak the data in its URL to the host. */
const COMPONENTS: Components = {
  a: ({ href, children }) => renderLink(href, children),
  img: ({ src, alt }) => renderLink(src as string, alt || src),
}

/** Renders a model's Markdown `text`. Embedded HTML is escaped. */
export const Prose = memo(function Prose({ text }: { text: string }): ReactNode {
  return (
    <div className="prose">
      {text.length > MAX_MARKDOWN_CHARACTERS ? (
        <p className="plain">{text}</p>
      ) : (
        <Markdown remarkPlugins={PLUGINS} components={COMPONENTS}>
          {text}
        </Markdown>
      )}
    </div>
  )
})
