// Preloaded into each example. It exits with code 77 on the first attempt to connect, listen, spawn a process or load
// an addon.
import childProcess from 'node:child_process'
import { syncBuiltinESMExports } from 'node:module'
import net from 'node:net'

function exitOnExternalAccess() {
  console.trace('The example needs external access. Remove it, or list the example in test/docs/skipped-examples.ts.')
  process.exit(77)
}

net.Socket.prototype.connect = net.Server.prototype.listen = childProcess.spawn = process.dlopen = exitOnExternalAccess
syncBuiltinESMExports()
