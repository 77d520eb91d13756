import { proxyLocalActivities } from '@temporalio/workflow'
import type { Activities } from '../protocol.ts'

/**
 * Activities that run on the worker that executes the workflow. They need no server round trip, and the history records
 * their results.
 */
export const localActivities: Omit<Activities, 'call'> = proxyLocalActivities<Activities>({ startToCloseTimeout: '1m' })
