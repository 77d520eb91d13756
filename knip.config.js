// `npm run lint:unused` runs knip twice. The default mode checks the whole repository. Production mode sees only the
// patterns that end in `!`, so it also reports an export that only tests use, unless the export is tagged `@internal`.
// knip finds the library, the command line and the workflow in tsdown.config.ts, and the workers through their URLs.
export default {
  entry: [
    'src/app/entries/{editor,viewer}.tsx!',
    // knip does not follow these imports: one depends on a package.json condition, and two have a type cast.
    'src/plan/expressions/regex-engine-lazy.ts!',
    'src/node/cli/temporal/{run,attach,worker}.ts!',
    'scripts/exported-files.js!',
    'scripts/{capture.js,save-fixtures.ts}',
    // The benchmark's sections, which bench/main.ts starts as processes.
    'bench/{scheduling,langgraph,latency,memory,loops,forecast,layout,features,traces,limits}.ts',
    'bench/page/{frames,scenario,seek,first-load}.ts',
    'bench/page/peer/main.tsx',
    'test/**/*.{spec.ts,e2e.ts,mjs}',
  ],
  project: ['src/**/*.{ts,tsx}!', '{bench,scripts,test}/**/*.{js,mjs,ts,tsx}'],
  ignoreDependencies: [
    // The tests start these servers by path.
    '@modelcontextprotocol/server-filesystem',
    '@modelcontextprotocol/server-memory',
    // bench/package.json lists these.
    '@langchain/langgraph',
    'd3-dag',
  ],
  ignoreBinaries: ['micromamba', 'llama-server'],
  // The published package selects its transport with `#built/transport`, which only the build output imports.
  ignoreIssues: { 'package.json': ['subpaths'] },
  rules: { optionalPeerDependencies: 'off' },
}
