import { existsSync, globSync, readFileSync, statSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join, posix, sep } from 'node:path'
import { parseSync, Visitor } from 'vite'

/** Returns the value of a string literal or of a template literal without substitutions. */
function getStringValue(node) {
  if (node?.type === 'TemplateLiteral' && !node.expressions.length) return node.quasis[0].value.cooked
  return typeof node?.value === 'string' ? node.value : undefined
}

function isImportMetaProperty(node, name) {
  return node?.object?.type === 'MetaProperty' && node.property.name === name
}

/** Returns the module references in `code` as `{ kind, specifier, line }`, where `kind` is import, url or glob. */
function parseReferences(file, code) {
  const { program, errors } = parseSync(file, code)
  if (errors.length) throw new Error(`Cannot parse ${file}: ${errors[0].message}`)
  const references = []
  function addReference(kind, node) {
    const specifier = getStringValue(node)
    if (specifier) references.push({ kind, specifier, line: code.slice(0, node.start).split('\n').length })
  }
  const addImport = ({ source }) => addReference('import', source)
  new Visitor({
    ImportDeclaration: addImport,
    ImportExpression: addImport,
    ExportAllDeclaration: addImport,
    ExportNamedDeclaration: addImport,
    TSImportType: addImport,
    NewExpression({ callee, arguments: [url, base] }) {
      if (callee.name === 'URL' && isImportMetaProperty(base, 'url')) addReference('url', url)
    },
    CallExpression({ callee, arguments: [patterns] }) {
      if (!isImportMetaProperty(callee, 'glob')) return
      for (const pattern of patterns.elements ?? [patterns]) addReference('glob', pattern)
    },
  }).visit(program)
  return references
}

function listFiles(pattern, cwd) {
  return globSync(pattern, { cwd })
    .filter((path) => statSync(join(cwd, path)).isFile())
    .map((path) => path.replaceAll(sep, '/'))
    .sort()
}

/** Returns the paths of a package.json `imports` entry under all of its conditions. */
function listConditionalPaths(entry) {
  return typeof entry === 'string' ? [entry] : Object.values(entry).flatMap(listConditionalPaths)
}

/**
 * Returns the files under `root`/src and their imports as `{ file, line, specifier, target, isPackage }`. Paths are
 * relative to src.
 */
export function readImports(root) {
  const sourceDirectory = join(root, 'src')
  const subpathImports = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).imports ?? {}

  function resolveReference(file, { kind, specifier }) {
    const path = posix.join(posix.dirname(file), specifier.split('?')[0])
    if (kind === 'glob') return listFiles(path, sourceDirectory).map((target) => ({ target }))
    // A URL that matches no source file refers to the build output.
    if (kind === 'url') return existsSync(join(sourceDirectory, path)) ? [{ target: path }] : []
    if (specifier.startsWith('.')) return [{ target: path }]
    if (specifier in subpathImports)
      return listConditionalPaths(subpathImports[specifier]).map((to) => ({ target: posix.relative('src', to) }))
    return [{ target: isBuiltin(specifier) ? specifier.replace(/^(node:)?/, 'node:') : specifier, isPackage: true }]
  }

  const files = listFiles('**/*', sourceDirectory)
  const imports = files
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
    .flatMap((file) =>
      parseReferences(file, readFileSync(join(sourceDirectory, file), 'utf8')).flatMap((reference) =>
        resolveReference(file, reference).map((resolved) => ({ file, ...reference, ...resolved })),
      ),
    )
  return { files, imports }
}
