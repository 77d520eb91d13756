import type { RunNode } from '../../../core/log/run-node.ts'

/** Returns `nodes` and their descendants in depth-first order, as in a trace viewer's waterfall. */
export function flattenDepthFirst(nodes: readonly RunNode[]): RunNode[] {
  return nodes.flatMap((node) => [node, ...flattenDepthFirst(node.listChildren())])
}

/** Returns a node's short name, indented by its depth. Full ids in a deeply nested trace are too long to read. */
export function formatIndentedName({ id, spec, scope }: RunNode): string {
  const depth = id.split(/[/[]/).length - 1
  return '\u202F'.repeat(depth) + (spec.source.name ?? (scope.index === null ? spec.id : id.split('/').at(-1)!))
}
