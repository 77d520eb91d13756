import { Option, type Command } from 'commander'
import { EXPORT_TARGETS, getWriter } from '../../../formats/registry.ts'
import { CommandError } from '../terminal/command-error.ts'
import { defineCommand } from './define-command.ts'

export function registerConvertCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'convert <file>',
    description: 'print a plan, run or trace in another format',
    toolUsage: 'none',
    loadHandler: async () => (await import('../handlers/convert.ts')).handleConvertCommand,
  })
  command
    .addOption(new Option('--to <format>', 'the output format').choices(EXPORT_TARGETS).makeOptionMandatory())
    .option('--content', 'include inputs, outputs and prompts in OTLP')
    .hook('preAction', () => {
      const { content, to } = command.opts()
      const targets = EXPORT_TARGETS.filter((target) => getWriter(target).includesContent === 'optional')
      if (content && !targets.includes(to))
        throw new CommandError(`--content applies only to --to ${targets.join(', ')}.`)
    })
}
