import { Plus, X } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { isAllowHostsEntry, isHostRule } from '../../../security/host-rules.ts'
import { parseHostList, type StoredSecret } from '../../state/access-settings.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { EMPTY_SERVER_ACCESS } from '../../state/local-server.ts'
import { Chips, SecretLine } from '../../ui/Chips.tsx'
import { Field } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import './access.css'

const CODE_INPUT_PROPS = { className: 'code', autoComplete: 'off', spellCheck: false }

function getHostListError(text: string, isValid: (host: string) => boolean): string | undefined {
  const host = parseHostList(text).find((candidate) => !isValid(candidate))
  return host && t('settings.invalidHost', { host })
}

/** The settings panel for secrets and allowed private hosts. */
export function AccessPanel(): ReactNode {
  const workspace = useWorkspace()
  const { allowHosts, secrets } = useStoreState(workspace.access, (state) => state)
  const [serverAccess, setServerAccess] = useState(EMPTY_SERVER_ACCESS)
  useEffect(() => void workspace.server.fetchAccess().then(setServerAccess), [workspace])
  const serverSecretNames = Object.keys(serverAccess.secrets)
  const isDuplicateName = (name: string, index: number): boolean =>
    name !== '' &&
    (serverSecretNames.includes(name) || secrets.slice(0, index).some((other) => other.name.trim() === name))
  return (
    <div className="access-panel">
      <section>
        <h3>{t('settings.secrets')}</h3>
        <p className="hint">
          {t('settings.secretsHint')} <code className="chip">{'auth: { secret: NAME }'}</code>
        </p>
        {secrets.map((secret, index) => (
          <SecretFields
            key={index}
            secret={secret}
            isDuplicate={isDuplicateName(secret.name.trim(), index)}
            onChange={(updatedSecret) => workspace.access.setSecrets(secrets.with(index, updatedSecret))}
            onRemove={() => workspace.access.setSecrets(secrets.toSpliced(index, 1))}
          />
        ))}
        <button
          className="small"
          onClick={() => workspace.access.setSecrets([...secrets, { name: '', value: '', hosts: '' }])}
        >
          <Plus size={12} />
          {t('settings.addSecret')}
        </button>
      </section>
      <section>
        <h3>{t('settings.privateHosts')}</h3>
        <Field
          label={t('settings.allowedHosts')}
          hint={t('settings.allowedHostsHint')}
          error={getHostListError(allowHosts, isAllowHostsEntry)}
        >
          <input
            {...CODE_INPUT_PROPS}
            value={allowHosts}
            placeholder="localhost:8080, *.corp.example"
            onChange={({ target }) => workspace.access.setAllowHosts(target.value)}
          />
        </Field>
      </section>
      {serverSecretNames.length + serverAccess.allowHosts.length > 0 && (
        <section>
          <h3>{t('settings.fromCommandLine')}</h3>
          {Object.entries(serverAccess.secrets).map(([name, { hosts }]) => (
            <SecretLine key={name} name={name} hosts={hosts} />
          ))}
          {serverAccess.allowHosts.length > 0 && (
            <span className="secret-line">
              <span className="hint">{t('settings.privateHosts')}</span>
              <Chips names={serverAccess.allowHosts} />
            </span>
          )}
        </section>
      )}
    </div>
  )
}

interface SecretFieldsProps {
  secret: StoredSecret
  isDuplicate: boolean
  onChange: (secret: StoredSecret) => void
  onRemove: () => void
}

function SecretFields({ secret, isDuplicate, onChange, onRemove }: SecretFieldsProps): ReactNode {
  const getInputProps = (field: keyof StoredSecret): object => ({
    ...CODE_INPUT_PROPS,
    value: secret[field],
    onChange: ({ target }: { target: HTMLInputElement }) => onChange({ ...secret, [field]: target.value }),
  })
  const name = secret.name || t('settings.newSecret')
  return (
    <div className="secret-fields" role="group" aria-label={name}>
      <Field label={t('common.name')} error={isDuplicate ? t('settings.secretNameTaken') : undefined}>
        <input {...getInputProps('name')} placeholder="GITHUB_TOKEN" />
      </Field>
      <Field label={t('common.value')}>
        <input {...getInputProps('value')} type="password" />
      </Field>
      <Field label={t('settings.secretHosts')} error={getHostListError(secret.hosts, isHostRule)}>
        <input {...getInputProps('hosts')} placeholder="api.github.com" />
      </Field>
      <IconButton icon={X} label={t('common.remove', { name })} onClick={onRemove} />
    </div>
  )
}
