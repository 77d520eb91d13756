import { expose } from 'comlink'
import { IndexedDbStore } from '../storage/indexed-db-store.ts'
import { ForecastWorker } from './forecast-worker.ts'

expose(new ForecastWorker(new IndexedDbStore()))
