import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useRef, type CSSProperties, type ReactNode } from 'react'

export const ROW_HEIGHT = 22

interface Props {
  label: string
  count: number
  renderRow: (index: number) => ReactNode
  /** The index of the row to keep scrolled into view. */
  activeIndex?: number | undefined
  className?: string
  style?: CSSProperties
  /** An overlay that spans the total height of the rows. */
  children?: ReactNode
}

/** Renders only the visible rows. */
export function VirtualList({
  label,
  count,
  renderRow,
  activeIndex,
  className = '',
  style,
  children,
}: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  })
  useEffect(() => {
    if (activeIndex !== undefined && activeIndex >= 0) virtualizer.scrollToIndex(activeIndex)
  }, [activeIndex, virtualizer])
  return (
    <div
      ref={scroller}
      className={`virtual-list ${className}`}
      style={style}
      role="group"
      aria-label={label}
      tabIndex={0}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <div key={index} className="virtual-row" style={{ top: start, height: ROW_HEIGHT }}>
            {renderRow(index)}
          </div>
        ))}
        {children}
      </div>
    </div>
  )
}
