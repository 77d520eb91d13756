import { Option, type Command } from 'commander'
import { defineCommand } from './define-command.ts'
import { addModelOptions } from './shared-options.ts'

export function registerPlanCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'plan <prompt...>',
    description: 'generate a plan from a prompt, and print it',
    toolUsage: 'loads',
    loadHandler: async () => (await import('../handlers/plan.ts')).handlePlanCommand,
  })
  addModelOptions(command)
  command
    .addOption(
      new Option('--mode <mode>', "the kind of plan; overrides the router's choice")
        .choices(['chat', 'tool', 'retrieval', 'plan'])
        .conflicts('revise'),
    )
    .option('--revise <file>', 'revise this plan according to the prompt')
}
