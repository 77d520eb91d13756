import { execFile, spawn } from 'node:child_process'
import { promisify } from 'node:util'
import { OTEL_TUI, PYTHON } from '../../scripts/interop-install.js'
import { expect, test } from '../browser/app.ts'
import { findFreePort } from '../support/free-port.ts'

test('exported spans arrive in otel-tui, as protobuf and as JSON', async () => {
  const [http, grpc] = [await findFreePort(), await findFreePort()]
  const flags = `--host 127.0.0.1 --http ${http} --grpc ${grpc} --disable-internal-metrics`.split(' ')
  const receiver = spawn(PYTHON, ['test/interop/screen.py', OTEL_TUI, ...flags], { env: { TERM: 'xterm' } })
  let screens = ''
  receiver.stdout.on('data', (text) => (screens += text))
  try {
    await expect.poll(() => screens).toContain('Traces')
    for (const protocol of ['protobuf', 'json']) {
      const env = {
        OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${http}`,
        OTEL_EXPORTER_OTLP_PROTOCOL: `http/${protocol}`,
        OTEL_SERVICE_NAME: `sent-as-${protocol}`,
      }
      const args = ['dist/cli/dagscope.js', 'run', 'src/app/examples/search-race.yaml', '--simulate']
      const { stderr } = await promisify(execFile)(process.execPath, args, { env })
      expect(stderr).not.toContain('spans were dropped')
      await expect.poll(() => screens).toContain(`sent-as-${protocol}`)
    }
  } finally {
    receiver.kill()
  }
})
