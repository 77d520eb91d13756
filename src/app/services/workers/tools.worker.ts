import { expose } from 'comlink'
import { toolsWorker } from './tools-worker.ts'

expose(toolsWorker)
