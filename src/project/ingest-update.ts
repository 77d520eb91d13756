/** The message in which the local server notifies the page of runs ingested from other programs. */
export interface IngestUpdate {
  /** A counter that is incremented on every change. */
  version: number
  /** The ids of the runs that changed after the requested version, most recent last. */
  changed: string[]
  /** The ids of the runs that are still in progress. */
  live: string[]
}
