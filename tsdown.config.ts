import { defineConfig } from 'tsdown'

const CODE_WORKER_ENTRY = { 'code.worker': 'src/tools/builtin/code/code.worker.ts' }

/** The worker is started by file name, which the bundler does not rewrite. */
const renameCodeWorker = {
  name: 'rename-code-worker',
  renderChunk: (code: string) => code.replace(/code\.worker\.ts(?=["`])/g, 'code.worker.js'),
}

export default defineConfig([
  {
    entry: {
      index: 'src/index.ts',
      node: 'src/node/index.ts',
      'transport-node': 'src/security/transport-node.ts',
      'transport-browser': 'src/security/transport-browser.ts',
      ...CODE_WORKER_ENTRY,
    },
    plugins: [renameCodeWorker],
    outDir: 'dist/lib',
    platform: 'neutral',
    dts: true,
    logLevel: 'warn',
    // The consumer's runtime or bundler selects the transport, through the package's `imports`.
    deps: { neverBundle: ['#transport', /^node:/] },
    outputOptions: { paths: { '#transport': '#built/transport' } },
  },
  {
    entry: { dagscope: 'src/node/cli/bin.ts', ...CODE_WORKER_ENTRY },
    plugins: [renameCodeWorker],
    outDir: 'dist/cli',
    // The bundled packages that are neither installed dependencies nor in the page's license list.
    copy: [
      { from: 'node_modules/commander/LICENSE', rename: 'commander.LICENSE' },
      { from: 'node_modules/hono/LICENSE', rename: 'hono.LICENSE' },
      { from: 'node_modules/@hono/node-server/LICENSE', rename: 'hono-node-server.LICENSE' },
    ],
    fixedExtension: false,
    dts: false,
    logLevel: 'warn',
    // Dependencies of every command are bundled, because loading them file by file would dominate the running time.
    deps: {
      alwaysBundle: [
        /^(zod|yaml|json-p3|jsonc-parser|jsonrepair|commander|ipaddr\.js|re2js|@exodus\/bytes|fastest-levenshtein|@cfworker\/json-schema)/,
      ],
      onlyBundle: false,
    },
    inputOptions: { resolve: { mainFields: ['module', 'main'] } },
  },
  // A Temporal worker passes this single file to Temporal's bundler, for the workflow sandbox.
  {
    entry: { workflow: 'src/node/temporal/workflow/index.ts' },
    outDir: 'dist/temporal',
    platform: 'neutral',
    dts: false,
    logLevel: 'warn',
    deps: { alwaysBundle: [/^(?!@temporalio\/)/], onlyBundle: false },
    inputOptions: { resolve: { mainFields: ['module', 'main'] } },
  },
])
