import { expose } from 'comlink'
import { textWorker } from './text-worker.ts'

expose(textWorker)
