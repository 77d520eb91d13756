import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'

const INJECTION_TEXT = '\'"`${1}\\ */\n; throw 1 //'

async function runScript(source, value) {
  return (await run([{ id: 'a', type: 'code', params: { source } }], { input: { value } }).result).nodes.a
}

test.each([
  ['return {{ $.input.value }} * 2', 21, 42],
  ['return {{ $.input.value }}.rows.length', { rows: [1, 2] }, 2],
  ['return {{ $.input.value }}', INJECTION_TEXT, INJECTION_TEXT],
  ["return '<{{ $.input.value }}>'", INJECTION_TEXT, `<${INJECTION_TEXT}>`],
  ['return "<{{ $.input.value }}>"', INJECTION_TEXT, `<${INJECTION_TEXT}>`],
  ['return `${1}{{ $.input.value }}`', INJECTION_TEXT, `1${INJECTION_TEXT}`],
  ["return JSON.parse('{{ $.input.value }}')", { text: INJECTION_TEXT }, { text: INJECTION_TEXT }],
  ['/* {{ $.input.value }} */ return 1 // {{ $.input.value }}', INJECTION_TEXT, 1],
  ['return { north: 7 }.{{ $.input.value }}', 'north', 7],
  ['{{ $.input.value }}', 'return 6 * 7', 42],
])(
  'a reference in the source %j is inserted as data, unless it is the whole source',
  async (source, value, expected) => {
    expect(await runScript(source, value)).toMatchObject({ status: 'done', output: expected })
  },
)

test.each(['return params.{{ $.input.value }}', 'return /{{ $.input.value }}/.test("a")'])(
  'rejects a value that would inject code into %j',
  async (source) => {
    expect(await runScript(source, INJECTION_TEXT)).toMatchObject({ reason: 'bad_input', attempts: 0 })
  },
)
