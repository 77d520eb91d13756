import { useCallback, type ReactNode } from 'react'
import { usePlan, usePlanSession, useWorkspace } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { mountEditor } from './source-editor.ts'
import './source.css'

export function SourcePane(): ReactNode {
  const workspace = useWorkspace()
  const plan = usePlanSession()
  const id = usePlan((state) => state.id)
  const attachEditor = useCallback((parent: HTMLDivElement) => mountEditor(workspace, plan, parent), [workspace, plan])
  const hasSyntaxError = usePlan(({ document }) => document.textIs === 'broken')
  return (
    <section className="source" aria-label="YAML">
      <div key={id} className="source-editor" ref={attachEditor} />
      {hasSyntaxError && <p className="callout warning">{t('editing.unparsedSource')}</p>}
    </section>
  )
}
