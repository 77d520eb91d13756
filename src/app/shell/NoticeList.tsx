import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Slot } from '../components/Slot.tsx'
import { useStoreState, useWorkspace } from '../state/hooks.tsx'
import type { Notice } from '../state/notices.ts'
import { t } from '../ui/i18n/translate.ts'
import { IconButton } from '../ui/IconButton.tsx'

const MAX_NOTICE_LINES = 30

export function NoticeList(): ReactNode {
  const workspace = useWorkspace()
  const notices = useStoreState(workspace.notices, (state) => state.notices)
  return (
    <div className="notices">
      {notices.map((notice) => (
        <div
          key={notice.title}
          className={`notice ${notice.severity}`}
          role={notice.severity === 'error' ? 'alert' : 'status'}
        >
          <div>
            <strong>{notice.title}</strong>
            <NoticeLines notice={notice} />
            {notice.action && (
              <button onClick={() => (workspace.notices.dismiss(notice), notice.action!.run())}>
                {notice.action.label}
              </button>
            )}
          </div>
          <IconButton icon={X} label={t('common.dismiss')} onClick={() => workspace.notices.dismiss(notice)} />
        </div>
      ))}
      <Slot name="notices" />
    </div>
  )
}

function NoticeLines({ notice: { lines = [], summary } }: { notice: Notice }): ReactNode {
  const omittedCount = lines.length - MAX_NOTICE_LINES
  const visibleLines =
    omittedCount > 0 ? [...lines.slice(0, MAX_NOTICE_LINES), t('common.moreCount', { count: omittedCount })] : lines
  const paragraphs = visibleLines.map((line, index) => <p key={index}>{line}</p>)
  if (summary === undefined || lines.length === 0) return paragraphs
  return (
    <details>
      <summary>{summary}</summary>
      {paragraphs}
    </details>
  )
}
