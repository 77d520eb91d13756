// Vite plugins that make the built page comply with its content security policy. The development server has none.
import { CONTENT_SECURITY_POLICY } from '../src/node/server/content-security-policy.ts'

function createTransformPlugin(name, id, transformCode) {
  return {
    name,
    apply: 'build',
    transform: { filter: { id }, handler: (code) => ({ code: transformCode(code), map: null }) },
  }
}

export const strictPage = () => [
  {
    name: 'content-policy',
    apply: 'build',
    // The policy is a meta tag, so that it applies on any static host.
    transformIndexHtml: (html) =>
      html.replace(
        /<meta charset.*/,
        `$&\n    <meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}" />`,
      ),
  },
  // Must run before any schema is created, or zod would call `new Function`.
  createTransformPlugin('jitless-zod', /\/zod\/v4\/core\/core\.js$/, (code) => `${code}\nconfig({ jitless: true })`),
  // Makes CodeMirror use a constructed style sheet instead of an inline <style>, as it does for a shadow root.
  createTransformPlugin('constructed-styles', /\/style-mod\/src\/style-mod\.js$/, (code) =>
    code.replace('!root.head && ', ''),
  ),
]
