import { formatMegabytes, LIMITS } from '../../../plan/values/limits.ts'
import { t } from '../../ui/i18n/translate.ts'
import { reportIfTextInvalid } from '../editing/edit-plan.ts'
import { reportIfPlanHasKeys } from '../editing/inline-keys.ts'
import type { Workspace } from '../workspace.ts'
import { openFile } from './open-file.ts'
import { getExportText } from './plan-export.ts'

const PLAN_HASH_PREFIX = '#plan='
/** Chromium accepts URLs of up to 2 MB. Other browsers and chat applications have lower limits. */
const MAX_LINK_LENGTH = 1_000_000

/** Copies a link with the plan encoded in the URL fragment, which browsers never send to a server. */
export async function copyShareLink(workspace: Workspace): Promise<void> {
  if (reportIfTextInvalid(workspace) || reportIfPlanHasKeys(workspace)) return
  const compressed = new Blob([await getExportText(workspace, workspace.plan.state.document)])
    .stream()
    .pipeThrough(new CompressionStream('deflate-raw'))
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer())
  const encoded = bytes.toBase64({ alphabet: 'base64url', omitPadding: true })
  if (encoded.length > MAX_LINK_LENGTH) throw new Error(t('library.linkTooLarge'))
  await navigator.clipboard.writeText(location.origin + location.pathname + PLAN_HASH_PREFIX + encoded)
  workspace.notices.show({
    severity: 'info',
    title: t('library.linkCopied'),
  })
}

/** Opens the plan in the URL fragment without running it. Returns whether the URL had a plan. */
export async function openSharedPlan(workspace: Workspace): Promise<boolean> {
  if (!location.hash.startsWith(PLAN_HASH_PREFIX)) return false
  const encoded = location.hash.slice(PLAN_HASH_PREFIX.length)
  history.replaceState(null, '', location.pathname)
  let byteCount = 0
  const sizeLimiter = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, stream) =>
      (byteCount += chunk.length) > LIMITS.yamlPlan ? stream.error() : stream.enqueue(chunk),
  })
  try {
    const bytes = Uint8Array.fromBase64(encoded, { alphabet: 'base64url' })
    await openFile(
      workspace,
      await new Response(
        new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw')).pipeThrough(sizeLimiter),
      ).blob(),
      t('library.sharedPlan'),
    )
  } catch {
    const message =
      byteCount > LIMITS.yamlPlan
        ? t('common.tooLarge', { limit: formatMegabytes(LIMITS.yamlPlan) })
        : t('library.linkCorrupt')
    workspace.notices.createErrorReporter(t('library.linkFailed'))(new Error(message))
  }
  return true
}
