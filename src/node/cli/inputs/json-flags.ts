import { parseJsonText } from '../../../formats/shared/json-text.ts'
import { freezeJson } from '../../../plan/values/freeze.ts'
import type { Json } from '../../../plan/values/json.ts'
import { CommandError } from '../terminal/command-error.ts'

function parseJsonFlag(flag: string, text: string): Json {
  try {
    return parseJsonText(text).value as Json
  } catch (error) {
    throw new CommandError(`${flag}: ${(error as Error).message}`)
  }
}

/** Parses `text`, of the form `ID=JSON`, into a node id and an output. `flag` is used in error messages. */
export function parseAssignment(flag: string, text: string): [id: string, output: Json] {
  const [, id, json] = /^([^=]+)=(.*)$/s.exec(text) ?? []
  if (id === undefined) throw new CommandError(`${flag} ${text}: expected ID=JSON.`)
  const output = parseJsonFlag(`${flag} ${id}`, json!)
  try {
    return [id, freezeJson(output)]
  } catch (error) {
    throw new CommandError(`${flag} ${id}: ${(error as Error).message}.`)
  }
}

export function parseInputFlag(text: string | undefined): Json | undefined {
  return text === undefined ? undefined : parseJsonFlag('--input', text)
}
