import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Feature } from '../../state/feature.ts'
import { useRun } from '../../state/hooks.tsx'
import { downloadFile, toFileName } from '../../ui/download.ts'
import { t } from '../../ui/i18n/translate.ts'
import { readEmbeddedRunFile } from './embedded-run.ts'
import './replay.css'

function usePlanName(): string | undefined {
  return useRun(({ history }) => history.state.header.plan.name)
}

function ReplayTitle(): ReactNode {
  return (
    <>
      <strong className="clip">{usePlanName()}</strong>
      <span className="hint clip">{t('runs.replayHint')}</span>
    </>
  )
}

function SaveRunButton(): ReactNode {
  const fileName = toFileName(usePlanName(), 'run.jsonl')
  return (
    <button className="quiet" onClick={() => downloadFile(fileName, [readEmbeddedRunFile()])}>
      <Download size={14} />
      {t('runs.saveFile')}
    </button>
  )
}

/** The toolbar of an exported HTML replay. */
export const replayFeature: Feature = { slots: { 'toolbar.start': ReplayTitle, 'toolbar.end': SaveRunButton } }
