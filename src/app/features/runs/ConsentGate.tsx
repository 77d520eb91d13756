import { lazy, Suspense, type ReactNode } from 'react'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { Consent } from '../../state/runs/consent.ts'

const ConsentDialog = lazy(async () => ({ default: (await import('./ConsentDialog.tsx')).ConsentDialog }))

/** Shows the consent dialog while a request is pending. */
export function ConsentGate(): ReactNode {
  const workspace = useWorkspace()
  const request = useStoreState(workspace.getExtension(Consent), (consent) => consent.request)
  return <Suspense>{request && <ConsentDialog {...request} />}</Suspense>
}
