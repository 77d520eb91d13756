// Installs missing dependencies, then builds the page, the library and the CLI.
await import('./install-missing.js')
const [vite, tsdown] = await Promise.all([import('vite'), import('tsdown')])
await Promise.all([vite.build({ logLevel: 'warn' }), tsdown.build({ logLevel: 'error' })])
