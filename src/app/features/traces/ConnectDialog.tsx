import { Check, Copy } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { ServerConnection } from '../../../tools/remote/remote-tools.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { TabGroup, TabList, TabPanel } from '../../ui/Tabs.tsx'
import './incoming.css'

type ConnectionMethod = 'shell' | 'powershell' | 'library'

/** Shows how to configure a program to send its runs to this page. */
export function ConnectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const workspace = useWorkspace()
  const server = useStoreState(workspace.server, ({ connection }) => connection)
  const [method, setMethod] = useState<ConnectionMethod>('shell')
  const methodTabs: [ConnectionMethod, string][] = [
    ['shell', 'sh'],
    ['powershell', 'PowerShell'],
    ['library', t('traces.library')],
  ]
  const doneButton = (
    <button className="primary" onClick={onClose}>
      {t('common.done')}
    </button>
  )
  return (
    <Dialog title={t('traces.connectTitle')} wide onClose={onClose} buttons={doneButton}>
      {server ? (
        <TabGroup current={method} onChange={setMethod}>
          <div className="connect">
            <TabList label={t('traces.connectTitle')} tabs={methodTabs} />
            <TabPanel value={method} className="connect">
              <p>{method === 'library' ? t('traces.libraryHint') : t('traces.otlpHint')}</p>
              {createSnippets(method, server).map((text) => (
                <Snippet key={text} text={text} />
              ))}
              <p className="hint">{t('traces.tokenHint')}</p>
            </TabPanel>
          </div>
        </TabGroup>
      ) : (
        <p>{t('traces.noServerHint')}</p>
      )}
    </Dialog>
  )
}

function createSnippets(method: ConnectionMethod, { api, token }: ServerConnection): string[] {
  const { origin } = new URL(api)
  const pageUrl = `${origin}/#token=${token}`
  if (method === 'library')
    return [`run(plan, { tools, page: '${pageUrl}' })`, `dagscope run plan.yaml --page "${pageUrl}"`]
  const variables = {
    OTEL_EXPORTER_OTLP_ENDPOINT: origin,
    OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer%20${token}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
    // The default export delay of an OpenTelemetry SDK is five seconds.
    OTEL_BSP_SCHEDULE_DELAY: '200',
  }
  const formatAssignment = ([name, value]: [string, string]): string =>
    method === 'shell' ? `export ${name}=${value}` : `$env:${name} = '${value}'`
  return [Object.entries(variables).map(formatAssignment).join('\n')]
}

function Snippet({ text }: { text: string }): ReactNode {
  const workspace = useWorkspace()
  const [copied, setCopied] = useState(false)
  const copySnippet = (): void =>
    void navigator.clipboard
      .writeText(text)
      .then(() => setCopied(true), workspace.notices.createErrorReporter(t('common.copyFailed')))
  return (
    <div className="snippet">
      <pre>{text}</pre>
      <IconButton icon={copied ? Check : Copy} label={t('common.copy')} onClick={copySnippet} />
    </div>
  )
}
