import { serializePlanSchema } from '../../../formats/plan/json-schema.ts'
import { EXIT_CODES } from '../terminal/command-error.ts'
import { writeStdout } from '../terminal/output.ts'

export async function handleSchemaCommand(): Promise<number> {
  writeStdout(serializePlanSchema())
  return EXIT_CODES.ok
}
