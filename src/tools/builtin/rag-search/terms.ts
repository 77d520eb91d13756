const STOP_WORDS = new Set(
  `a about an and any are as at be by can could did do does for from had has have how i if in is it its me my of on or
  our s should that the their there this to us was we were what when where which who why will with would you your
  的 了 是 在 吗 呢 吧 和 与 及 或 我 你 我们 我的 有 这 那 什么 怎么 怎样 如何 哪些 哪里 为什么 请 请问 可以 能 多少
  の は が を に で と か`.split(/\s+/),
)

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
/** A word character in a script that separates words with spaces. */
const WORD_CHARACTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`
const ENGLISH_SUFFIXES = '(?:e|e?s|ed|ing|ie[sd]|y)'

/** Normalizes `text` for search by folding case, accents and full-width forms. */
export function normalizeText(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
}

/** Counts the occurrences of a term in text from `normalizeText`. */
export type TermCounter = (text: string) => number

/** Returns a counter for each distinct stem in `query`. Stop words are ignored unless it has no other words. */
export function createTermCounters(query: string): TermCounter[] {
  const segmenter = new Intl.Segmenter('zh', { granularity: 'word' })
  const words = (normalizeText(query).match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).flatMap((token) =>
    UNSPACED_SCRIPT.test(token) ? Array.from(segmenter.segment(token), ({ segment }) => segment) : token,
  )
  const keywords = words.filter((word) => !STOP_WORDS.has(word))
  return [...new Set((keywords.length ? keywords : words).map(stemWord))].map(createTermCounter)
}

/** Removes English suffixes only. */
function stemWord(word: string): string {
  // The lookbehinds are quadratic in the word's length.
  if (word.length > 50) return word
  return word
    .replace(new RegExp(`(?<=^[a-z]{3,})(?<!s(?=s$))${ENGLISH_SUFFIXES}$`), '')
    .replace(/(?<=^[a-z]{2,}([^ls\W]))\1$/, '')
}

/** A term in an unspaced script is matched as a substring, so documents need no word segmentation. */
function createTermCounter(stem: string): TermCounter {
  const suffix = /^[a-z]{3,}$/.test(stem) ? `${stem.at(-1)}?${ENGLISH_SUFFIXES}?` : ''
  const pattern = new RegExp(
    UNSPACED_SCRIPT.test(stem) ? stem : `(?<!${WORD_CHARACTER})${stem}${suffix}(?!${WORD_CHARACTER})`,
    'gu',
  )
  return (text) => (text.includes(stem) ? (text.match(pattern)?.length ?? 0) : 0)
}
