import { expose } from 'comlink'
import { IndexedDbStore } from '../storage/indexed-db-store.ts'
import { RunWorker } from './run-worker.ts'

expose(new RunWorker(new IndexedDbStore()))
