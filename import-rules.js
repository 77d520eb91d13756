// The allow-list for imports under src/, which `npm run lint:imports` enforces. It also rejects every cycle between
// directories, a parent and its child included.

const LIBRARY_LAYERS = [
  '../package.json',
  'plan',
  'core/log',
  'core/scheduler',
  'runtime',
  'analysis',
  'formats',
  'security',
  'models',
  'tools',
  ['planner', 'telemetry'],
  'project',
  'index.ts',
]

const APP_LAYERS = [
  ['app/ui/i18n', '../public'],
  ['app/editing', 'app/examples'],
  'app/graph',
  'app/ui',
  'app/services',
  'app/state',
  'app/components',
  ['app/shell', 'app/features/*'],
  'app/entries',
]

/**
 * A path may import itself and the layers before it in a stack, but not the other paths of its layer. A path includes
 * its subdirectories, and `features/*` makes each subdirectory a path of its own.
 */
export const stacks = [
  [...LIBRARY_LAYERS, 'node'],
  [...LIBRARY_LAYERS, ...APP_LAYERS],
]

/** Packages and files, each with the only paths that may import it. */
export const restrictedModules = {
  'node:*': [
    'node',
    'security/transport-node.ts',
    'tools/builtin/code/script-thread.ts',
    'tools/builtin/code/code.worker.ts',
  ],
  hono: ['node/server'],
  '@hono/*': ['node/server'],
  react: ['app'],
  'react-dom': ['app'],
  '@xyflow/*': ['app'],
  zustand: ['app/state'],
  'app/state/store.ts': ['app/state'],
}
