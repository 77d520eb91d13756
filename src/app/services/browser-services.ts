import { wrap } from 'comlink'
import type { EntryReader } from '../../formats/entry-reader.ts'
import type { ServiceFactories } from './services.ts'
import { IndexedDbStore } from './storage/indexed-db-store.ts'
import type { LayoutWorker } from './workers/layout.worker.ts'

/** Each worker is a separate thread, so that a slow layout or forecast never delays a run. */
export const BROWSER_SERVICES: Required<ServiceFactories> = {
  store: () => new IndexedDbStore(),
  layoutEngine: () =>
    wrap<LayoutWorker>(new Worker(new URL('./workers/layout.worker.ts', import.meta.url), { type: 'module' })),
  runWorker: () => wrap(new Worker(new URL('./workers/run.worker.ts', import.meta.url), { type: 'module' })),
  plannerWorker: () => wrap(new Worker(new URL('./workers/planner.worker.ts', import.meta.url), { type: 'module' })),
  forecastWorker: () => wrap(new Worker(new URL('./workers/forecast.worker.ts', import.meta.url), { type: 'module' })),
  textWorker: () => wrap(new Worker(new URL('./workers/text.worker.ts', import.meta.url), { type: 'module' })),
  toolsWorker: () => wrap(new Worker(new URL('./workers/tools.worker.ts', import.meta.url), { type: 'module' })),
  fileReaderFactory: () => () => {
    const worker = new Worker(new URL('./workers/file.worker.ts', import.meta.url), { type: 'module' })
    return { reader: wrap<EntryReader>(worker), close: () => worker.terminate() }
  },
}
