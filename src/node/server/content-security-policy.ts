/**
 * The page's content security policy. The build writes it into index.html, and the local server sends it as a header.
 */
export const CONTENT_SECURITY_POLICY: string = [
  "default-src 'none'",
  // `code` nodes run in WebAssembly.
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' data: blob:",
  // The user may configure a model or a tool at any URL.
  "connect-src 'self' https: http:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')
