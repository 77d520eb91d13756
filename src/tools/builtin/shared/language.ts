/**
 * Order matters: Japanese also uses Han script, Ukrainian uses Cyrillic, and Persian uses Arabic. Latin-script
 * languages are matched by words that do not occur in English.
 */
const LANGUAGE_PATTERNS: readonly [language: string, sign: RegExp][] = [
  ['ja', /[\p{sc=Hiragana}\p{sc=Katakana}]/u],
  ['ko', /\p{sc=Hangul}/u],
  ['zh', /\p{sc=Han}/u],
  ['uk', /[іїєґ]/iu],
  ['ru', /\p{sc=Cyrillic}{2}/u],
  ['fa', /[پچژگکی]/u],
  ['ar', /\p{sc=Arabic}/u],
  ['he', /\p{sc=Hebrew}/u],
  ['el', /\p{sc=Greek}{3}/u],
  ['th', /\p{sc=Thai}/u],
  ['hi', /\p{sc=Devanagari}/u],
  ['de', createWordPattern('ist|sind|und|eine|warum|welche[rs]?|geschichte')],
  ['fr', createWordPattern('est-ce|pourquoi|quel(le)?s?|sont|histoire')],
  ['es', createWordPattern('qué|cuál|cómo|quién|dónde|cuándo')],
  ['pt', createWordPattern('quem|qual|onde|não|história')],
  ['it', createWordPattern("cos['’]è|perché|quale|storia")],
]

function createWordPattern(alternatives: string): RegExp {
  return new RegExp(`(?<!\\p{L})(${alternatives})(?!\\p{L})`, 'iu')
}

/** Returns `requestedLanguage` without its region, or else the language detected in `text`. */
export function detectLanguage(text: string, requestedLanguage?: string): string {
  const withoutAcronyms = text.replace(/\b[A-Z]{2,}\b/g, '')
  return (
    requestedLanguage?.split('-')[0] ??
    LANGUAGE_PATTERNS.find(([, pattern]) => pattern.test(withoutAcronyms))?.[0] ??
    'en'
  )
}
