import type { ReactNode } from 'react'
import { BUILTIN_TOOLS } from '../../../tools/builtin/registry.ts'
import { listServiceNames, type ServiceName } from '../../../tools/builtin/services.ts'
import type { BuiltinTool } from '../../../tools/builtin/shared/builtin-tool.ts'
import { validateServiceUrl } from '../../../tools/builtin/shared/service-url.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { isRemoteTool } from '../../state/tool-list.ts'
import { Field } from '../../ui/Field.tsx'
import { t, type LabelKey } from '../../ui/i18n/translate.ts'
import './toolbox.css'

const FIELDS: Partial<Record<ServiceName, { label: LabelKey; hint?: LabelKey }>> = {
  wikipedia: { label: 'settings.wikipedia' },
  searxng: { label: 'settings.searxng', hint: 'settings.searxngHint' },
  geocoding: { label: 'settings.geocoding' },
  weather: { label: 'settings.weather' },
  news: { label: 'settings.feed', hint: 'settings.feedHint' },
}

/** Edits the URLs of the services that the built-in tools call. */
export function ServicesPanel(): ReactNode {
  const workspace = useWorkspace()
  const services = useStoreState(workspace.toolSettings, (settings) => settings.services)
  const renderField = (tool: BuiltinTool, name: ServiceName): ReactNode => {
    const { label, hint } = FIELDS[name] ?? {}
    const url = services[name] ?? ''
    const isInvalid = url.trim() !== '' && validateServiceUrl(url.trim())
    return (
      <Field
        key={name}
        label={label ? t(label) : name}
        hint={hint && t(hint)}
        error={isInvalid ? t('settings.invalidServiceUrl') : undefined}
      >
        <input
          className="code"
          value={url}
          placeholder={tool.services?.[name]?.defaultUrl ?? t('common.optional')}
          autoComplete="off"
          spellCheck={false}
          onChange={({ target }) => workspace.toolSettings.setServiceUrl(name, target.value)}
        />
      </Field>
    )
  }
  return (
    <>
      <p className="hint">{t('settings.servicesHint')}</p>
      {BUILTIN_TOOLS.filter((tool) => tool.services).map((tool) => (
        <section key={tool.name} className="toolbox-section">
          <h3 className="code">{tool.name}</h3>
          {isRemoteTool(workspace, tool.name) ? (
            <p className="hint">{t('settings.serviceFromCommandLine')}</p>
          ) : (
            <div className={listServiceNames(tool).length > 1 ? 'field-pair' : undefined}>
              {listServiceNames(tool).map((name) => renderField(tool, name))}
            </div>
          )}
        </section>
      ))}
    </>
  )
}
