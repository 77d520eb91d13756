import type { FormEvent, ReactNode } from 'react'
import type { PageMcpServer } from '../../services/workers/page-tools.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { useTypedText } from '../../state/typed-text.ts'
import { Field } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { ServerRow } from './ServerRow.tsx'
import { useBatchTask } from './use-batch-task.ts'
import './toolbox.css'

const EXAMPLE = `https://example.com/mcp

{ "mcpServers": { "docs": { "url": "https://example.com/mcp",
    "headers": { "Authorization": "Bearer …" } } } }`

/** Saves the `added` servers in the settings, replacing any server of the same name. */

/** Converts a bare URL to an `mcpServers` config named after its domain. Returns any other `text` unchanged. */
function toMcpConfig(text: string, servers: readonly PageMcpServer[]): string | object {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return text
  const { hostname, href: url } = new URL(text)
  const site = /^[\d.]+$|^\[|^localhost$/.test(hostname) ? 'local' : hostname.split('.').slice(-2)[0]!
  let name = site
  for (let suffix = 2; servers.some((other) => other.name === name && other.url !== url); suffix++)
    name = `${site}${suffix}`
  return { mcpServers: { [name]: { url } } }
}

export function McpPanel(): ReactNode {
  const workspace = useWorkspace()
  const saveServers = (added: PageMcpServer[]): void => workspace.toolSettings.addServers(added)
  const servers = useStoreState(workspace.toolSettings, (settings) => settings.servers)
  const remoteTools = useStoreState(workspace.server, ({ connection }) => connection?.tools) ?? []
  const remoteServerNames = [...new Set(remoteTools.flatMap(({ mcp }) => mcp?.server ?? []))]
  const [text, setText] = useTypedText(['mcp'], '')
  const { busy, errorText, runTask } = useBatchTask()
  const connectServers = (event: FormEvent): void => {
    event.preventDefault()
    void runTask(async () => {
      const results = await workspace.getService('toolsWorker').connect(toMcpConfig(text.trim(), servers))
      if (results.length === 0) throw new Error(t('settings.noEnabledServers'))
      if (results.every((outcome) => 'value' in outcome)) setText('')
      return results
    }).then(saveServers)
  }
  return (
    <>
      <p className="hint">
        {t('settings.mcpHint')} <code className="chip">dagscope open --mcp FILE</code>
      </p>
      {remoteServerNames.length + servers.length > 0 && (
        <ul className="toolbox-list" aria-label={t('settings.mcpServers')}>
          {remoteServerNames.map((name) => (
            <ServerRow
              key={`remote ${name}`}
              name={name}
              origin={t('settings.fromCommandLine')}
              tools={remoteTools.filter(({ mcp }) => mcp?.server === name)}
            />
          ))}
          {servers.map((server) => (
            <ServerRow
              key={server.name}
              name={server.name}
              origin={new URL(server.url).host}
              tools={server.tools}
              onRefresh={() =>
                void runTask(async () => [await workspace.getService('toolsWorker').listServerTools(server)]).then(
                  saveServers,
                )
              }
              onRemove={() => workspace.toolSettings.removeServer(server.name)}
            />
          ))}
        </ul>
      )}
      <form className="toolbox-section" onSubmit={connectServers}>
        <Field label={t('settings.mcpInput')} hint={t('settings.mcpHeadersHint')}>
          <textarea
            className="code"
            value={text}
            placeholder={EXAMPLE}
            spellCheck={false}
            onChange={({ target }) => setText(target.value)}
          />
        </Field>
        <button disabled={busy || text.trim() === ''}>{busy ? t('settings.connecting') : t('settings.connect')}</button>
      </form>
      {errorText && (
        <p className="callout error" role="alert">
          {errorText}
        </p>
      )}
    </>
  )
}
