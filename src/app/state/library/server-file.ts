import type { StoredFile, StoredPlan } from '../../../project/records.ts'
import type { ServerManifest } from '../../../project/server-manifest.ts'
import type { PlanDocument } from '../plan-document.ts'
import type { Workspace } from '../workspace.ts'
import { Autosave } from './autosave.ts'
import { getFilePath, requestFile } from './file-requests.ts'
import { FileSync } from './file-sync.ts'
import { openFile } from './open-file.ts'
import { loadRecord, showPlan } from './open-plan.ts'
import type { TabState } from './tab-state.ts'

/** Derives the plan id from `path`, so that all tabs share the file's runs, breakpoints and pins. */
function getPlanId(path: string): string {
  return `file:${path}`
}

function findRecord(workspace: Workspace, id: string | undefined, path: string): StoredPlan | undefined {
  return workspace.library.state.plans.find((plan) => plan.id === id && plan.file?.path === path)
}

async function openResponse(
  workspace: Workspace,
  response: Response,
  name: string,
  verbatim: boolean,
): Promise<boolean> {
  if (!response.ok) throw new Error(await response.text())
  return openFile(workspace, await response.blob(), name, { verbatim })
}

function startSync(workspace: Workspace, file: StoredFile, document: PlanDocument, isShown: boolean): void {
  const planId = getPlanId(file.path)
  new FileSync(workspace, planId, file).start(document)
  if (isShown) showPlan(workspace, planId, document)
}

async function resumeSync(workspace: Workspace, record: StoredPlan, isShown: boolean): Promise<void> {
  startSync(workspace, record.file!, await loadRecord(record), isShown)
  if (!record.file!.isUnsaved) return
  // A duplicated tab inherits the backup's id, so each page load stores the backup under a new one.
  await workspace.getExtension(Autosave).waitForPendingWrites()
  if (!workspace.saveStatus.state.storageError) workspace.getExtension(Autosave).queueWrite(record.id, null)
}

/**
 * Opens the file of `dagscope open`, and starts syncing it if it is a plan. Returns whether it is displayed.
 * `hasUrlToken` is true if the page URL had a token, and false after a reload or in an additional tab.
 */
export async function openServerFile(
  workspace: Workspace,
  serverInfo: ServerManifest | undefined,
  hasUrlToken: boolean,
  tab: TabState,
): Promise<boolean> {
  const name = serverInfo?.file
  const response = name && (serverInfo.writable || hasUrlToken) ? await requestFile(workspace) : undefined
  if (response && !serverInfo!.writable) return openResponse(workspace, response, name!, false)

  const servedPath = response && getFilePath(response)
  const path = !hasUrlToken && tab.file && tab.plan === getPlanId(tab.file.path) ? tab.file.path : servedPath
  if (path === undefined) return false
  const isShown = hasUrlToken || tab.plan === undefined || tab.plan === getPlanId(path)
  const record = findRecord(workspace, tab.file?.backupId, path) ?? findRecord(workspace, getPlanId(path), path)
  const etag = response?.headers.get('etag')
  const isOutdated = !record || (response?.ok && !record.file!.isUnsaved && record.file!.etag !== etag)
  if (isShown && isOutdated && path === servedPath && (await openResponse(workspace, response!, name!, true)))
    startSync(workspace, { name: name!, path, etag: etag!, isUnsaved: false }, workspace.plan.state.document, true)
  else if (record) await resumeSync(workspace, record, isShown)
  else return false
  return isShown
}
