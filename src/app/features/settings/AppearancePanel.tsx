import type { ReactNode } from 'react'
import { useSettings, useWorkspace } from '../../state/hooks.tsx'
import type { SettingsState } from '../../state/settings.ts'
import { Field } from '../../ui/Field.tsx'
import { t, type Language } from '../../ui/i18n/translate.ts'

export function AppearancePanel(): ReactNode {
  const workspace = useWorkspace()
  const settings = useSettings((state) => state)
  return (
    <div className="field-pair">
      <Field label={t('settings.theme')}>
        <select
          value={settings.theme}
          onChange={({ target }) =>
            workspace.settings.setPreferences({ theme: target.value as SettingsState['theme'] })
          }
        >
          <option value="system">{t('settings.systemTheme')}</option>
          <option value="light">{t('settings.lightTheme')}</option>
          <option value="dark">{t('settings.darkTheme')}</option>
        </select>
      </Field>
      <Field label={t('settings.language')}>
        <select
          value={settings.language}
          onChange={({ target }) => workspace.settings.setPreferences({ language: target.value as Language })}
        >
          <option value="en">English</option>
          <option value="zh">中文</option>
        </select>
      </Field>
    </div>
  )
}
