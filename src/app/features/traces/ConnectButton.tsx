import { RadioTower } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { t } from '../../ui/i18n/translate.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'

const ConnectDialog = createLazyComponent(async () => (await import('./ConnectDialog.tsx')).ConnectDialog)

export function ConnectButton(): ReactNode {
  const [isDialogOpen, setIsDialogOpen] = useState(false)
  return (
    <>
      <button className="quiet" onClick={() => setIsDialogOpen(true)}>
        <RadioTower size={14} />
        {t('traces.connectTitle')}
      </button>
      {isDialogOpen && createPortal(<ConnectDialog onClose={() => setIsDialogOpen(false)} />, document.body)}
    </>
  )
}
