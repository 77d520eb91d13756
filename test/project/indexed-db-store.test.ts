import 'fake-indexeddb/auto'
import { randomUUID } from 'node:crypto'
import { IndexedDbStore } from '../../src/app/services/storage/indexed-db-store.ts'
import { describeStoreContract } from './store-contract.ts'

describeStoreContract('IndexedDbStore', () => {
  const databaseName = randomUUID()
  return () => new IndexedDbStore(databaseName)
})
