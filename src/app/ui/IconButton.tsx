import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

export function IconButton({
  icon: Icon,
  label,
  className = '',
  ...button
}: { icon: LucideIcon; label: string } & ComponentProps<'button'>): ReactNode {
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...button}>
      <Icon size={15} />
    </button>
  )
}
