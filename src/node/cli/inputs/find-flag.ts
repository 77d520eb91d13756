/** Returns the first of `names` that is set in `flags`, formatted as `--kebab-case`. */
export function findFirstFlag(names: readonly string[], flags: object): string | undefined {
  const name = names.find((candidate) => candidate in flags)
  return name && `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`
}
