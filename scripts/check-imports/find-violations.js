import { posix } from 'node:path'
import { readImports } from './read-imports.js'

/** Returns the leading segments of `path` that match `pattern`, or undefined. A `*` matches within one segment. */
function matchPrefix(pattern, path) {
  const source = pattern.split('*').map(RegExp.escape).join('[^/]*')
  return new RegExp(`^${source}(?=/|$)`).exec(path)?.[0]
}

/** Returns the listed path that contains the file `path`, and its layer index in each stack (-1 where it is absent). */
function findLayer(path, stacks) {
  for (const pattern of stacks.flat(2)) {
    const name = matchPrefix(pattern, pattern.endsWith('*') ? posix.dirname(path) : path)
    if (name)
      return { name, indexes: stacks.map((stack) => stack.findIndex((layer) => [layer].flat().includes(pattern))) }
  }
  return undefined
}

const formatImport = ({ file, line, specifier }) => `src/${file}:${line} imports '${specifier}'`

function findUnlistedDirectories(files, { stacks }) {
  const directories = new Set(files.filter((file) => !findLayer(file, stacks)).map((file) => posix.dirname(file)))
  return [...directories].map(
    (directory) => `${posix.join('src', directory)} has files that import-rules.js does not list`,
  )
}

function findLayerViolations(imports, files, { stacks }) {
  const layers = new Map(files.map((file) => [file, findLayer(file, stacks)]))
  return imports.flatMap((edge) => {
    const from = layers.get(edge.file)
    const to = layers.get(edge.target) ?? findLayer(edge.target, stacks)
    // An unlisted importer is reported once for its directory.
    if (!from || from.name === to?.name) return []
    if (to?.indexes.some((index, stack) => index >= 0 && index < from.indexes[stack])) return []
    return `${formatImport(edge)}: ${from.name} may not import ${to?.name ?? posix.dirname(edge.target)}`
  })
}

function findRestrictedImports(imports, { restrictedModules }) {
  return Object.entries(restrictedModules).flatMap(([module, importers]) =>
    imports
      .filter(({ file, target }) => matchPrefix(module, target) && !importers.some((path) => matchPrefix(path, file)))
      .map((edge) => `${formatImport(edge)}: only ${importers.join(', ')} may import ${module}`),
  )
}

/** Returns the shortest cycle through the directory `start` as a list of edges, or undefined. */
function findShortestCycle(start, edgesByDirectory) {
  const paths = new Map([[start, []]])
  for (const [directory, path] of paths) {
    for (const edge of edgesByDirectory.get(directory) ?? []) {
      if (edge.to === start) return [...path, edge]
      if (!paths.has(edge.to)) paths.set(edge.to, [...path, edge])
    }
  }
  return undefined
}

function findCycles(imports) {
  const edges = imports
    .map((edge) => ({ ...edge, from: posix.dirname(edge.file), to: posix.dirname(edge.target) }))
    .filter(({ from, to }) => from !== to)
  const edgesByDirectory = Map.groupBy(edges, ({ from }) => from)
  const messages = new Map()
  for (const directory of edgesByDirectory.keys()) {
    const cycle = findShortestCycle(directory, edgesByDirectory)
    if (!cycle) continue
    const directories = cycle.map(({ from }) => posix.join('src', from))
    const title = `Import cycle: ${[...directories, directories[0]].join(' -> ')}`
    messages.getOrInsert(directories.toSorted().join(), [title, ...cycle.map(formatImport)].join('\n  '))
  }
  return [...messages.values()]
}

/** Returns a message for each violation of `rules`, the exports of import-rules.js, under `root`/src. */
export function findViolations(root, rules) {
  const { files, imports } = readImports(root)
  const localImports = imports.filter(({ isPackage }) => !isPackage)
  return [
    ...findUnlistedDirectories(files, rules),
    ...findLayerViolations(localImports, files, rules),
    ...findRestrictedImports(imports, rules),
    ...findCycles(localImports),
  ]
}
