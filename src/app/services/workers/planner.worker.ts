import { expose } from 'comlink'
import { PlannerWorker } from './planner-worker.ts'

expose(new PlannerWorker())
