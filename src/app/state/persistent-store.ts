import { persist } from 'zustand/middleware'
import { createStore } from 'zustand/vanilla'
import { Store } from './store.ts'

/**
 * A store that is persisted in `localStorage` under `name`. Until `signal` is aborted, it reloads on changes from other
 * tabs, so that its next write does not overwrite them.
 */
export class PersistentStore<State extends object> extends Store<State> {
  constructor(name: string, defaults: State, signal: AbortSignal) {
    const api = createStore<State>()(persist(() => defaults, { name, version: 1 }))
    super(() => api)
    addEventListener('storage', ({ key }) => key === name && void api.persist.rehydrate(), { signal })
  }
}
