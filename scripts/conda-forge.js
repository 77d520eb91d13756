import { execFileSync } from 'node:child_process'

/** Installs `packageSpec` from conda-forge into `prefixDirectory`, with micromamba. */
export function installFromCondaForge(prefixDirectory, packageSpec) {
  const channelArgs = ['--override-channels', '-c', 'conda-forge', packageSpec]
  execFileSync('micromamba', ['create', '-q', '-y', '-p', prefixDirectory, ...channelArgs], { stdio: 'inherit' })
}
