/** The Mermaid comment that identifies a chart written by dagscope. */
export const NATIVE_CHART_MARKER = '%% dagscope'

const KEYWORD_PATTERN =
  /^(end|graph|flowchart|swimlane|subgraph|style|linkStyle|class|click|call|href|default|interpolate|direction|mermaid|acc|_(self|blank|parent|top)|[vox]$)/

function escapeCharacter(character: string): string {
  return `_x${character.codePointAt(0)!.toString(16)}_`
}

/** Encodes `id` as a valid Mermaid id. `decodeChartId` is the inverse. */
export function encodeChartId(id: string): string {
  const safe = id.replace(/_(?=x[\da-f])|(?<![A-Za-z])-|-(?![A-Za-z\d]{2})|[^\w-]/gu, escapeCharacter)
  // Mermaid's lexer ends a token after leading digits, and may then match a keyword.
  return KEYWORD_PATTERN.test(safe) || /^\d+\D|direction/.test(safe)
    ? safe.replace(/^[^_]|(?<=d)i(?=rection)|^_(?!x)/g, escapeCharacter)
    : safe
}

export function decodeChartId(encodedId: string): string {
  return encodedId.replace(/_x([\da-f]{1,5})_/g, (_, code: string) => String.fromCodePoint(parseInt(code, 16)))
}

/** Replaces the characters in `text` that Mermaid could parse as HTML, Markdown or chart syntax with entity codes. */
export function escapeChartText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(
      /["#$%&*:;<>[\\\]`{|}~@=]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])|(?<=direction) /g,
      (character) => `#${character.charCodeAt(0)};`,
    )
}
