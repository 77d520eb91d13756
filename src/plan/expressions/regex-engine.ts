// The default target of `#regex-engine` in package.json. The page's main thread gets regex-engine-lazy.ts instead.
export { RE2JS } from 're2js'

/** Does nothing, since the engine is imported statically. */
export function loadRegexEngine(): unknown {
  return undefined
}
