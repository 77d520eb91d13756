import { Store } from './store.ts'

function readEntries<Value>(storageKey: string): Record<string, Value> {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey) ?? '{}')
  } catch {
    // Storage is blocked in a sandboxed frame.
    return {}
  }
}

/** A record that is mirrored in `sessionStorage` under `storageKey`, so that it outlives components and a reload. */
export class SessionRecord<Value> extends Store<Readonly<Record<string, Value>>> {
  constructor(private readonly storageKey: string) {
    super(readEntries<Value>(storageKey))
  }

  /** Sets the entry at `key`, or deletes it if `value` is undefined. */
  protected setEntry(key: string, value: Value | undefined): void {
    const { [key]: _previous, ...otherEntries } = this.state
    this.replaceState(value === undefined ? otherEntries : { ...otherEntries, [key]: value })
    try {
      sessionStorage.removeItem(this.storageKey)
      sessionStorage.setItem(this.storageKey, JSON.stringify(this.state))
    } catch {
      // Over the quota, the entries stay in memory. The removal keeps a reload from restoring older ones.
    }
  }
}
