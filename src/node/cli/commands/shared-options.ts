import type { Command } from 'commander'
import { PROVIDER_IDS } from '../../../models/providers.ts'
import { collectValues, parsePageFlag } from './value-parsers.ts'

export function addModelOptions(command: Command): void {
  command
    .option('--model <name>', 'the model to use')
    .option('--provider <name>', `one of ${PROVIDER_IDS.join(', ')}`)
    .option('--base-url <url>', 'an OpenAI-compatible URL, such as http://localhost:11434/v1')
}

export function addPageOption(command: Command): void {
  command.option('--page <url>', 'stream the run to the page at this URL', parsePageFlag)
}

export function addOutputOptions(command: Command): void {
  command
    .option('--out <run>', 'write the run to this file incrementally')
    .option('--force', 'allow --out to overwrite a file')
}

export function addDecisionOptions(command: Command): void {
  command
    .option('--approve <id>', 'approve an approval node', collectValues)
    .option('--reject <id>', 'reject an approval node', collectValues)
    .option('--retry <id>', 'repeat an interrupted call', collectValues)
    .option('--fail <id>', 'mark an interrupted call as failed', collectValues)
    .option('--succeed <id=json>', 'mark an interrupted call as succeeded, with this output', collectValues)
}
