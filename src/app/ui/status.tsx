import {
  Ban,
  Circle,
  CircleAlert,
  CircleCheck,
  CirclePause,
  CircleX,
  LoaderCircle,
  SkipForward,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { NodeStatus, RunStatus } from '../../core/log/events.ts'
import { t, type LabelKey } from './i18n/translate.ts'

type Status = NodeStatus | RunStatus

const STATUS_ICONS_AND_LABELS: Record<Status, [LucideIcon, LabelKey]> = {
  pending: [Circle, 'status.pending'],
  running: [LoaderCircle, 'status.running'],
  paused: [CirclePause, 'status.paused'],
  done: [CircleCheck, 'common.done'],
  degraded: [CircleAlert, 'status.degraded'],
  failed: [CircleX, 'status.failed'],
  skipped: [SkipForward, 'status.skipped'],
  cancelled: [Ban, 'status.cancelled'],
}

export function getStatusLabel(status: Status): string {
  return t(STATUS_ICONS_AND_LABELS[status][1])
}

export function getStatusIcon(status: Status): LucideIcon {
  return STATUS_ICONS_AND_LABELS[status][0]
}

export function StatusIcon({ status }: { status: Status }): ReactNode {
  const Icon = getStatusIcon(status)
  return <Icon size={13} className={`status-icon status-${status}`} aria-hidden />
}

/** Shows `status` as an icon and a label, so that color is not the only indicator. */
export function StatusLabel({
  status,
  label,
  icon,
}: {
  status: Status
  label?: string | undefined
  icon?: ReactNode
}): ReactNode {
  return (
    <span className={`status status-${status}`}>
      {icon ?? <StatusIcon status={status} />}
      {label ?? getStatusLabel(status)}
    </span>
  )
}
