// Prints every import under src/ that import-rules.js does not allow, and exits with code 1 if there is one.
import * as rules from '../../import-rules.js'
import { findViolations } from './find-violations.js'

for (const violation of findViolations(process.cwd(), rules)) {
  console.log(violation)
  process.exitCode = 1
}
