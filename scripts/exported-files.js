// A Vite plugin for the two files that exports need: the viewer inside an HTML replay, and the plan's JSON Schema.
import { createHash } from 'node:crypto'
import react from '@vitejs/plugin-react'
import { build } from 'vite'
import { serializePlanSchema, PLAN_SCHEMA_FILE_NAME } from '../src/formats/plan/json-schema.ts'
import { DATA_PLACEHOLDER, VIEWER_FILE_NAME } from '../src/formats/html-replay/write.ts'
import { planImport } from './plan-import.js'
import { strictPage } from './strict-page.js'

async function buildViewerModule() {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [react(), planImport, strictPage()],
    build: {
      write: false,
      cssCodeSplit: false,
      modulePreload: false,
      // It is one file on purpose.
      chunkSizeWarningLimit: Infinity,
      rolldownOptions: {
        input: 'src/app/entries/viewer.tsx',
        output: { codeSplitting: false },
        checks: { ineffectiveDynamicImport: false },
      },
    },
  })
  const script = output.find(({ isEntry }) => isEntry).code.replace(/<(?=\/?script|!--)/gi, String.raw`\x3c`)
  const style = output.find(({ fileName }) => fileName.endsWith('.css')).source
  const hash = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`
  const policy = `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; img-src data:; base-uri 'none'; form-action 'none'`
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dagscope</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<div id="root"></div>
<noscript>This replay needs JavaScript.</noscript>
${DATA_PLACEHOLDER}
<script type="module">${script}</script>
</html>
`
  return `export default ${JSON.stringify(page)}\n`
}

export const exportedFiles = {
  name: 'exported-files',
  async generateBundle() {
    this.emitFile({ type: 'asset', fileName: VIEWER_FILE_NAME, source: await buildViewerModule() })
    this.emitFile({ type: 'asset', fileName: PLAN_SCHEMA_FILE_NAME, source: serializePlanSchema() })
  },
  configureServer({ middlewares }) {
    middlewares.use(`/${VIEWER_FILE_NAME}`, (_, response, fail) =>
      buildViewerModule().then((source) => response.setHeader('content-type', 'text/javascript').end(source), fail),
    )
  },
}
