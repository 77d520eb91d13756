import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'
import { exportedFiles } from './scripts/exported-files.js'
import { createMainThreadCondition } from './scripts/main-thread-condition.js'
import { planImport } from './scripts/plan-import.js'
import { strictPage } from './scripts/strict-page.js'

export default defineConfig({
  base: './',
  // `lazy-regex` selects the target of `#regex-engine` that keeps re2js out of the page's first load.
  plugins: [react(), planImport, createMainThreadCondition('lazy-regex'), strictPage(), exportedFiles],
  worker: { format: 'es', plugins: strictPage },
  build: {
    outDir: 'dist/site',
    license: { fileName: 'licenses.md' },
    chunkSizeWarningLimit: 1100,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      // The initial modules go in one chunk, which compresses better than several shared chunks.
      output: { codeSplitting: { groups: [{ name: 'page', tags: ['$initial'] }] } },
      // A React Flow dependency has a React Compiler directive, which has no effect in a bundle.
      onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log),
    },
  },
})
