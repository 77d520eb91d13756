import { Handle, Position, type Node, type NodeProps } from '@xyflow/react'
import { Flag } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { t } from '../../ui/i18n/translate.ts'

export const RaceFrame = memo(function RaceFrame({
  data,
  isConnectable,
}: NodeProps<Node<{ name: string }>>): ReactNode {
  return (
    <div className="race-frame">
      <span className="race-label">
        <Flag size={11} />
        <span className="clip">{t('common.race', data)}</span>
      </span>
      <Handle type="source" position={Position.Right} isConnectable={isConnectable} />
    </div>
  )
})
