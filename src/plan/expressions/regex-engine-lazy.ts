import type * as re2js from 're2js'

/** Undefined until `loadRegexEngine` has resolved. The engine is 50 kB compressed, and only a run's views need it. */
export let RE2JS: typeof re2js.RE2JS | undefined

export async function loadRegexEngine(): Promise<void> {
  ;({ RE2JS } = await import('re2js'))
}
