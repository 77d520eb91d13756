import { readdirSync } from 'node:fs'
import { join } from 'node:path'

const SAVED_FIXTURES_DIRECTORY = join(import.meta.dirname, '../fixtures/saved')

/**
 * The earlier builds whose files must remain readable. `scripts/save-fixtures.ts` adds a build, and existing ones are
 * never rewritten.
 */
export const SAVED_BUILDS = readdirSync(SAVED_FIXTURES_DIRECTORY).filter((name) => name !== 'source.yaml')

export const getSavedFixturePath = (build, name) => join(SAVED_FIXTURES_DIRECTORY, build, name)
