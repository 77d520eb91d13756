#!/usr/bin/env node
import { enableCompileCache } from 'node:module'

// The cache is inside the package, because other users can write to Node's default cache directory. A read-only install
// runs without a cache.
enableCompileCache(`${import.meta.dirname}/../../node_modules/.cache/compiled`)
await import('./main.ts')
