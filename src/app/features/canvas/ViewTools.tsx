import { Panel, useReactFlow } from '@xyflow/react'
import { Minus, Plus } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'

export const ViewTools = memo(function ViewTools(): ReactNode {
  const flow = useReactFlow()
  return (
    <Panel position="bottom-right" className="floating-toolbar view-tools">
      <CommandButton id="snap" />
      <CommandButton id="minimap" />
      <IconButton icon={Minus} label={t('canvas.zoomOut')} onClick={() => void flow.zoomOut()} />
      <IconButton icon={Plus} label={t('canvas.zoomIn')} onClick={() => void flow.zoomIn()} />
      <CommandButton id="fit" />
    </Panel>
  )
})
