import { expect, onTestFinished, test, vi } from 'vitest'
import { createLaunchLink } from '../../src/node/server/launch-link.ts'

test('a launch link contains no token, and redirects to the page once', async () => {
  const target = 'http://127.0.0.1:4717/#token=dummy'
  const onReuse = vi.fn<() => void>()
  const { url, close } = await createLaunchLink(target, onReuse)
  onTestFinished(close)
  const getRedirect = async (address) => {
    const { status, headers } = await fetch(address, { redirect: 'manual' })
    return [status, headers.get('location')]
  }
  expect(url).not.toContain('dummy')
  expect(await getRedirect(new URL('/other', url))).toEqual([404, null])
  expect(await getRedirect(url)).toEqual([303, target])
  expect(onReuse).not.toHaveBeenCalled()
  expect(await getRedirect(url)).toEqual([410, null])
  expect(onReuse).toHaveBeenCalledOnce()
})
