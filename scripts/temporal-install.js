// Installs the optional dependencies of the Temporal tests: the SDK, and a server if there is none on PATH.
import { execSync, spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { installFromCondaForge } from './conda-forge.js'

const PREFIX = fileURLToPath(new URL('../node_modules/.cache/temporal', import.meta.url))
const isOnPath = (program) => !spawnSync(program, ['--version']).error

export function findServer() {
  return isOnPath('temporal') ? 'temporal' : [resolve(PREFIX, 'bin/temporal')].find(existsSync)
}

/** Installs the SDK in a separate directory and links it, because npm never installs a package's own optional peers. */
function installSdk() {
  if (existsSync('node_modules/@temporalio/worker')) return
  const { peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
  // The minimum versions in `peerDependencies`.
  const pinned = Object.entries(peerDependencies).map(([name, range]) => `${name}@${range.slice(1)}`)
  const sdkDirectory = `${PREFIX}-sdk`
  execSync(`npm install --prefix "${sdkDirectory}" --ignore-scripts --no-audit --no-fund ${pinned.join(' ')}`, {
    stdio: 'inherit',
  })
  rmSync('node_modules/@temporalio', { recursive: true, force: true })
  symlinkSync(resolve(sdkDirectory, 'node_modules/@temporalio'), 'node_modules/@temporalio', 'junction')
}

function installServer() {
  if (findServer()) return
  if (!isOnPath('micromamba')) {
    console.error('The Temporal tests need the "temporal" command on PATH, or micromamba to install it with.')
    process.exit(1)
  }
  installFromCondaForge(PREFIX, 'temporalio-cli=1.7')
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  installSdk()
  installServer()
}
