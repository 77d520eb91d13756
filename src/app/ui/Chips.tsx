import type { ReactNode } from 'react'
import { t } from './i18n/translate.ts'
import './chips.css'

export function Chips({ names }: { names: readonly string[] }): ReactNode {
  return (
    <span className="chips access-chips">
      {names.map((name) => (
        <code key={name} className="chip">
          {name}
        </code>
      ))}
      {names.length === 0 && t('common.none')}
    </span>
  )
}

export function SecretLine({ name, hosts }: { name: string; hosts: readonly string[] }): ReactNode {
  return (
    <span className="secret-line">
      <Chips names={[name]} />
      {hosts.length > 0 && (
        <>
          <span className="hint">{t('common.chipTarget')}</span>
          <Chips names={hosts} />
        </>
      )}
    </span>
  )
}
