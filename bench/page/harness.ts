import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { serveStatic } from '@hono/node-server/serve-static'
import { chromium, type Page } from '@playwright/test'
import { Hono } from 'hono'
import { build } from 'vite'
import { findBrowser } from '../../scripts/find-browser.js'
import { listenOnLoopback } from '../../src/node/server/listen.ts'
import { scratchDirectory } from '../scratch.ts'

export const browser = await chromium.launch({ executablePath: findBrowser() })

async function serveDirectory(directory: string): Promise<string> {
  const { server, origin } = await listenOnLoopback(new Hono().use(serveStatic({ root: directory })), 0)
  server.unref()
  return `${origin}/`
}

const resolvePath = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

export const DAGSCOPE_URL = await serveDirectory(resolvePath('../../dist/site'))

/** Builds and serves the plain React Flow page. */
export async function servePeer(): Promise<string> {
  const outDir = join(scratchDirectory, 'peer')
  await build({ root: resolvePath('peer'), configFile: false, logLevel: 'error', build: { outDir } })
  return serveDirectory(outDir)
}

/** Opens `url` in a page with isolated storage. An uncaught page error ends the benchmark. */
export async function openPage(url: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } })
  page.setDefaultTimeout(120_000)
  page.on('pageerror', (error) => {
    throw error
  })
  // tsx wraps functions in this helper, including those that are serialized to the page.
  await page.addInitScript('globalThis.__name = (named) => named')
  await page.goto(url)
  return page
}
