import type { ReactNode } from 'react'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import type { ConsentRequest } from '../../state/runs/consent.ts'
import { Chips, SecretLine } from '../../ui/Chips.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { t } from '../../ui/i18n/translate.ts'

export function ConsentDialog({ summary: accessSummary, decide }: ConsentRequest): ReactNode {
  const workspace = useWorkspace()
  const { privateHosts, secrets } = accessSummary
  const hasServer = useStoreState(workspace.server, ({ connection }) => connection !== undefined)
  const unusableSecrets = secrets.filter(({ error }) => error)
  const isBlocked = accessSummary.needsModel || accessSummary.missingTools.length > 0 || unusableSecrets.length > 0
  const publicHosts = accessSummary.hosts.filter((host) => !privateHosts.includes(host))
  const openRequiredSettings = (): void => {
    decide(false)
    workspace.view.openSettings(accessSummary.needsModel ? 'model' : 'access')
  }
  const buttons = (
    <>
      <button onClick={() => decide(false)}>{t('common.cancel')}</button>
      {(accessSummary.needsModel || unusableSecrets.length > 0) && (
        <button className="primary" onClick={openRequiredSettings}>
          {accessSummary.needsModel ? t('planner.setModel') : t('consent.setSecrets')}
        </button>
      )}
      {!isBlocked && (
        <button className="primary" onClick={() => decide(true)}>
          {t('consent.allow')}
        </button>
      )}
    </>
  )
  return (
    <Dialog
      title={isBlocked ? t('consent.blockedTitle') : t('consent.title')}
      onClose={() => decide(false)}
      buttons={buttons}
    >
      <dl className="facts">
        <dt>{t('common.tools')}</dt>
        <dd>
          <Chips names={accessSummary.tools} />
        </dd>
        {(publicHosts.length > 0 || privateHosts.length === 0) && (
          <>
            <dt>{t('consent.hosts')}</dt>
            <dd>
              <Chips names={publicHosts} />
            </dd>
          </>
        )}
        {privateHosts.length > 0 && (
          <>
            <dt>{t('settings.privateHosts')}</dt>
            <dd className="private-hosts">
              <Chips names={privateHosts} />
            </dd>
          </>
        )}
        {secrets.length > 0 && (
          <>
            <dt>{t('settings.secrets')}</dt>
            <dd>
              {secrets.map((secretUse, index) => (
                <SecretLine key={index} {...secretUse} />
              ))}
            </dd>
          </>
        )}
        {accessSummary.pinned.length > 0 && (
          <>
            <dt>{t('fork.pinned')}</dt>
            <dd>
              <Chips names={accessSummary.pinned} />
            </dd>
          </>
        )}
      </dl>
      {accessSummary.hasPlanUrls && (
        <p className="hint">{hasServer ? t('consent.redirectHint') : t('consent.corsHint')}</p>
      )}
      {privateHosts.length > 0 && <p className="callout warning">{t('consent.privateHostHint')}</p>}
      {accessSummary.remoteTools.length > 0 && (
        <p className="callout warning">
          {t('consent.customToolsHint', {
            tools: accessSummary.remoteTools.join(', '),
          })}
        </p>
      )}
      {accessSummary.hasDynamicUrls && <p className="callout warning">{t('consent.dynamicHostsHint')}</p>}
      {accessSummary.missingTools.length > 0 && (
        <p className="callout error">{t('consent.missingTools', { tools: accessSummary.missingTools.join(', ') })}</p>
      )}
      {accessSummary.needsModel && <p className="callout error">{t('consent.missingModel')}</p>}
      {unusableSecrets.map(({ name, hosts, error }, index) => (
        <p key={index} className="callout error">
          {error === 'missing'
            ? t('consent.missingSecret', { name })
            : t('consent.secretHostDenied', { name, host: hosts[0]! })}
        </p>
      ))}
    </Dialog>
  )
}
