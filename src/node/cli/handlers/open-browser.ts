import { createLaunchLink } from '../../server/launch-link.ts'
import { printWarning } from '../terminal/output.ts'

/** Opens `url` in the browser through a one-time redirect, so that its token appears on no command line. */
export async function openBrowser(url: string): Promise<void> {
  const link = await createLaunchLink(url, () =>
    printWarning(
      'The link that opens the browser was requested twice. If the page never opened, another program has the token: restart dagscope with --no-browser.',
    ),
  )
  // A launch failure is ignored, because the user can open the printed URL.
  await import('open').then(({ default: open }) => open(link.url)).catch(link.close)
}
