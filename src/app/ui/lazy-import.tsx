import { useEffect, useState, type ComponentType, type ReactNode } from 'react'

export interface LazyLoader<Module> {
  (): Promise<Module>
  loaded?: Module
}

const loaders: LazyLoader<unknown>[] = []

/**
 * Returns a caching loader for a module that the first render does not need. It loads on the first call or the first
 * user interaction.
 */
export function lazyImport<Module>(load: () => Promise<Module>): LazyLoader<Module> {
  const loader: LazyLoader<Module> = async () => (loader.loaded ??= await load())
  loaders.push(loader)
  return loader
}

export function preloadOnFirstInteraction(): void {
  // A load error is reported later, by the caller that needs the module.
  const loadAll = (): void => void Promise.allSettled(loaders.map((load) => load()))
  for (const type of ['pointermove', 'pointerdown', 'keydown']) addEventListener(type, loadAll, { once: true })
}

/** Returns the module of `loader`, or undefined until it has loaded. Re-renders the component when it loads. */
export function useLazyModule<Module>(loader: LazyLoader<Module>, isEnabled = true): Module | undefined {
  const [loadResult, setLoadResult] = useState<{ error?: unknown }>()
  const { loaded } = loader
  useEffect(() => {
    if (isEnabled && !loaded)
      loader().then(
        () => setLoadResult({}),
        (error: unknown) => setLoadResult({ error }),
      )
  }, [loader, isEnabled, loaded])
  if (loadResult?.error) throw loadResult.error
  return loaded
}

/**
 * Returns a lazily loaded component. React's `lazy` would delay its render by 300 ms, even if the module is already
 * loaded.
 */
export function createLazyComponent<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const componentLoader = lazyImport(load)
  return function LazyComponent(props: Props): ReactNode {
    const Loaded = useLazyModule(componentLoader)
    return Loaded && <Loaded {...props} />
  }
}
