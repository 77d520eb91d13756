// Installs the dependencies if they are absent or older than the lockfile.
import { execSync } from 'node:child_process'
import { statSync } from 'node:fs'

const getModifiedMs = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0

// Under `npm pack` or `npm install --global`, the child npm would inherit the parent's flags and write to its stdout.
if (getModifiedMs('node_modules/.package-lock.json') < getModifiedMs('package-lock.json') - 5000)
  execSync('npm ci --include=dev --ignore-scripts --global=false --dry-run=false --json=false', { stdio: [0, 2, 2] })
