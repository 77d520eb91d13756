import { type JSX, useId, useState, type ReactNode } from 'react'
import { PROVIDER_IDS, PROVIDERS, type Provider } from '../../../models/providers.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { useSettings, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import {
  getModelSettings,
  getProviderChoice,
  selectProvider,
  usesServerKey,
  type ProviderChoice,
} from '../../state/model-settings.ts'
import type { ConnectionFields, SettingsState } from '../../state/settings.ts'
import { Field } from '../../ui/Field.tsx'
import { t, translateMessage } from '../../ui/i18n/translate.ts'
import { StatusLabel } from '../../ui/status.tsx'
import type { Message } from '../../../plan/messages/message.ts'

export function ModelPanel(): ReactNode {
  const workspace = useWorkspace()
  useSettings((state) => state)
  const serverConnection = useStoreState(workspace.server, (state) => state).models.default
  const choice = getProviderChoice(workspace)
  const [models, setModels] = useState<{ of: ProviderChoice; names: string[] }>()
  return (
    <>
      <p className="hint">{t('settings.modelHint')}</p>
      <Field label={t('settings.provider')}>
        <select value={choice} onChange={({ target }) => selectProvider(workspace, target.value as ProviderChoice)}>
          {serverConnection && <option value="default">{t('settings.commandLineProvider')}</option>}
          <option value="custom">{t('settings.compatibleProvider')}</option>
          {PROVIDER_IDS.map((id) => (
            <option key={id} value={id}>
              {PROVIDERS[id].label}
            </option>
          ))}
        </select>
      </Field>
      {choice === 'default' ? (
        <dl className="facts">
          <dt>{t('settings.baseUrl')}</dt>
          <dd className="code">{serverConnection?.baseUrl}</dd>
          <dt>{t('common.model')}</dt>
          <dd className="code">{serverConnection?.model ?? t('common.none')}</dd>
        </dl>
      ) : (
        <ProviderFields provider={choice} names={models?.of === choice ? models.names : []} />
      )}
      <ConnectionTest key={choice} onModels={(names) => setModels({ of: choice, names })} />
    </>
  )
}

function ProviderFields({ provider, names }: { provider: SettingsState['provider']; names: string[] }): ReactNode {
  const workspace = useWorkspace()
  const listId = useId()
  const fields = workspace.settings.getConnectionFields(provider)
  const preset: Provider | undefined = provider === 'custom' ? undefined : PROVIDERS[provider]
  const renderInput = (name: keyof ConnectionFields, placeholder: string): JSX.Element => (
    <input
      type={name === 'apiKey' ? 'password' : 'text'}
      list={name === 'model' ? listId : undefined}
      value={fields[name]}
      placeholder={placeholder}
      autoComplete="off"
      spellCheck={false}
      onChange={({ target }) => workspace.settings.setConnectionFields(provider, { [name]: target.value })}
    />
  )
  const keyHint = usesServerKey(workspace, provider)
    ? t('settings.serverKeyHint', { variable: preset!.keyVariable! })
    : t('settings.apiKeyHint')
  return (
    <>
      <Field label={t('settings.baseUrl')}>
        {renderInput('baseUrl', preset?.baseUrl ?? 'http://localhost:11434/v1')}
      </Field>
      <Field label={t('settings.apiKey')} hint={keyHint}>
        {renderInput('apiKey', preset?.keyVariable ? '' : t('common.optional'))}
      </Field>
      <Field label={t('common.model')} hint={preset && t('settings.nodeModelHint', { provider })}>
        {renderInput('model', t('settings.modelListHint'))}
      </Field>
      <datalist id={listId}>
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  )
}

function ConnectionTest({ onModels }: { onModels: (names: string[]) => void }): ReactNode {
  const workspace = useWorkspace()
  const model = getModelSettings(workspace)
  const settingsKey = JSON.stringify(model)
  const [test, setTest] = useState<{ of: string; ms?: number; error?: Message; count?: number }>()
  const currentTest = test?.of === settingsKey ? test : undefined
  const isPending = currentTest !== undefined && currentTest.count === undefined
  async function startTest(): Promise<void> {
    setTest({ of: settingsKey })
    const { names, ...outcome } = await workspace.getService('plannerWorker').testModel(model!)
    onModels(names)
    setTest((previous) =>
      previous?.of === settingsKey ? { of: settingsKey, count: names.length, ...outcome } : previous,
    )
  }
  return (
    <>
      <div className="connection-test">
        <button disabled={!model || isPending} onClick={() => void startTest()}>
          {t('settings.testConnection')}
        </button>
        <span role="status">
          {isPending && <StatusLabel status="running" label={t('settings.testingModel')} />}
          {currentTest?.ms !== undefined && (
            <StatusLabel status="done" label={t('settings.modelLatency', { time: formatMs(currentTest.ms) })} />
          )}
        </span>
        {currentTest?.count ? (
          <span className="hint">{t('settings.modelCount', { count: currentTest.count })}</span>
        ) : null}
      </div>
      {currentTest?.error && (
        <p className="callout error" role="alert">
          {translateMessage(currentTest.error)}
        </p>
      )}
    </>
  )
}
