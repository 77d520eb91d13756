import { expose } from 'comlink'
import { EntryReader } from '../../../formats/entry-reader.ts'

expose(new EntryReader())
