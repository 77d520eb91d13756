import { expose } from 'comlink'
import { computeBlockPositions } from './layout.ts'

export type LayoutWorker = typeof computeBlockPositions

expose(computeBlockPositions)
