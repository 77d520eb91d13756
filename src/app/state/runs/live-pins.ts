import { applyPinChange } from '../../../core/log/pins.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { listSpecEntries, toPlanId } from '../../../plan/ids.ts'
import { getOwn } from '../../../plan/values/json.ts'
import type { StoredDebugSettings } from '../../../project/records.ts'
import type { PinChange } from '../../services/workers/worker-config.ts'
import type { Workspace } from '../workspace.ts'
import { Consent } from './consent.ts'
import { getRunPermissions, type RequiredPermissions } from './required-permissions.ts'

/**
 * Returns the changes that apply the stored `pins` to the run `state`. A pin that is only absent from `pins` is not
 * removed: the run may have inherited it from a fork's source, or its node may have been renamed.
 */
export function listPinChanges(state: RunState, { pins, unpinnedAt = {} }: StoredDebugSettings): PinChange[] {
  const planIds = new Set(listSpecEntries(state.compiled.graph).map(([id]) => id))
  const removals = Object.entries(unpinnedAt)
    .filter(([id, time]) => time > state.header.started && !Object.hasOwn(pins, id))
    .map(([id]): PinChange => [id, undefined])
  return [...Object.entries(pins), ...removals].filter(([id]) => planIds.has(toPlanId(id)) || state.findNode(id))
}

/** Returns the permissions that the consent dialog shows for the run `state` after `changes` are applied. */
export function getPermissionsWithPins(state: RunState, changes: readonly PinChange[]): RequiredPermissions {
  const pins = changes.reduce((current, [id, output]) => applyPinChange(current, id, output), state.pins)
  return { ...getRunPermissions(state), pinned: Object.keys(pins ?? {}) }
}

/**
 * Returns whether a pin change needs new consent. The consent for a real run excludes the calls of nodes in
 * `header.pins`.
 */
function needsConsent(state: RunState, [id, output]: PinChange): boolean {
  const { mode, pins } = state.header
  const isPinnedSinceStart = getOwn(pins, id) !== undefined && getOwn(state.pins, id) !== undefined
  return mode === 'real' && output === undefined && isPinnedSinceStart && !state.findNode(id)?.settled
}

/** Sends the pins in `debugSettings` to the run that this tab hosts, if it is a run of `debugSettings.planId`. */
export async function syncLivePins(workspace: Workspace, debugSettings: StoredDebugSettings): Promise<void> {
  const { host, run } = workspace
  if (!host.state.isHosting || run?.state.planId !== debugSettings.planId) return
  const state = run.log
  const changes = listPinChanges(state, debugSettings)
  const deferred = changes.filter((change) => needsConsent(state, change))
  await workspace.getService('runWorker').changePins(changes.filter((change) => !deferred.includes(change)))
  if (
    deferred.length === 0 ||
    !(await workspace
      .getExtension(Consent)
      .requestConsent(debugSettings.planId, getPermissionsWithPins(state, changes)))
  )
    return
  await workspace
    .getService('runWorker')
    .setAccess(workspace.getExtension(Consent).grantedAccess, workspace.server.state.connection)
  await workspace.getService('runWorker').changePins(deferred)
}
