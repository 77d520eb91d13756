import { createStore, type StoreApi } from 'zustand/vanilla'

type StateListener<State> = (state: State, previous: State) => void

/** Observable state that only its own subclass can write, through named actions. */
export class Store<State extends object> {
  readonly #api: StoreApi<State>

  constructor(source: State | (() => StoreApi<State>)) {
    this.#api = typeof source === 'function' ? source() : createStore(() => source)
  }

  get state(): State {
    return this.#api.getState()
  }

  /** Calls `listener` after each change, until the returned function is called or `signal` is aborted. */
  readonly subscribe = (listener: StateListener<State>, signal?: AbortSignal): (() => void) => {
    const unsubscribe = this.#api.subscribe(listener)
    signal?.addEventListener('abort', unsubscribe)
    return unsubscribe
  }

  protected setState(changes: Partial<State>): void {
    this.#api.setState(changes)
  }

  protected replaceState(state: State): void {
    this.#api.setState(state, true)
  }
}
