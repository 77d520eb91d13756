import type { Access } from '../../../security/access.ts'
import { Store } from '../store.ts'
import type { Workspace } from '../workspace.ts'
import type { AccessSummary } from './access-summary.ts'
import type { RequiredPermissions } from './required-permissions.ts'

export interface ConsentRequest {
  summary: AccessSummary
  decide: (isApproved: boolean) => void
}

/** The user's consent to real runs. `request` is set while the dialog is open. */
export class Consent extends Store<{ request: ConsentRequest | null }> {
  /** The approved permissions of each plan id since the page was loaded. */
  readonly #approvedByPlanId = new Map<string, AccessSummary>()
  #grantedAccess: Access = {}

  constructor(private readonly workspace: Workspace) {
    super({ request: null })
  }

  /** The access granted by the latest consent. Every real run is preceded by its own `requestConsent` call. */
  get grantedAccess(): Access {
    return this.#grantedAccess
  }

  /**
   * Asks for consent before the first real run of `planId`, and again whenever its `permissions` change. Returns
   * whether it was granted.
   */
  async requestConsent(planId: string, permissions: RequiredPermissions): Promise<boolean> {
    const { createAccessSummary, createGrantedAccess } = await import('./access-summary.ts')
    const previous = this.#approvedByPlanId.get(planId)
    const summary = await createAccessSummary(this.workspace, planId, permissions, previous?.privateHosts ?? [])
    if (JSON.stringify(previous) !== JSON.stringify(summary)) {
      const isApproved = await new Promise<boolean>((decide) => this.setState({ request: { summary, decide } }))
      this.setState({ request: null })
      if (!isApproved) return false
    }
    this.#approvedByPlanId.set(planId, summary)
    this.#grantedAccess = createGrantedAccess(this.workspace, summary)
    return true
  }

  declineRequest(): void {
    this.state.request?.decide(false)
  }
}
