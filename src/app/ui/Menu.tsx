import { cloneElement, useState, type ReactNode } from 'react'
import type { MenuProps } from './Dropdown.tsx'
import { createLazyComponent, useLazyModule, lazyImport } from './lazy-import.tsx'

const loadDropdown = lazyImport(() => import('./Dropdown.tsx'))

export const MenuItem = createLazyComponent(async () => (await loadDropdown()).MenuItem)
export const MenuHeading = createLazyComponent(async () => (await loadDropdown()).MenuHeading)

/** Renders only `trigger` until the first click, which loads the dropdown module. */
export function Menu(props: MenuProps): ReactNode {
  const [pressed, setPressed] = useState(false)
  const dropdownModule = useLazyModule(loadDropdown, pressed)
  if (pressed && dropdownModule) return <dropdownModule.Menu {...props} />
  const openMenu = (): void => {
    props.onOpen?.()
    setPressed(true)
  }
  return cloneElement(props.trigger, {
    'aria-haspopup': 'menu',
    'aria-expanded': false,
    onClick: openMenu,
    onKeyDown: ({ key }) => key === 'ArrowDown' && openMenu(),
  })
}
