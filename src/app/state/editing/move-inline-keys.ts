import { createAuthParam, findInlineCredentials, type InlineCredential } from '../../../plan/inline-credentials.ts'
import { getValueAtPath, isList, isObject, type Json, type JsonObject } from '../../../plan/values/json.ts'
import { hasPrivateHostname, isHostRule, suggestSecretRule } from '../../../security/host-rules.ts'
import { generateUniqueName, setAtPath, type Draft } from '../../editing/draft.ts'
import { t } from '../../ui/i18n/translate.ts'
import { parseHostList } from '../access-settings.ts'
import type { Workspace } from '../workspace.ts'
import { editPlan } from './edit-plan.ts'

/** Replaces each API key in the plan with a named secret that is restricted to the host of its request. */
export async function moveInlineKeysToSecrets(workspace: Workspace): Promise<void> {
  const serverSecretNames = Object.keys((await workspace.server.fetchAccess()).secrets)
  const { draft } = workspace.plan.state
  const keys = findInlineCredentials(draft, draft.input)
  const names = keys.map((key) => storeSecret(workspace, key, serverSecretNames))
  const isMoved = editPlan(workspace, (before) =>
    keys.reduce((result, key, index) => {
      const params = getValueAtPath(result, key.location.path) as JsonObject
      const changed = setAtPath(
        result,
        key.location.path,
        addAuth(removeKeyFromParams(params, key), createAuthParam(key, names[index]!)),
      )
      return removeKeyFromInput(changed, key)
    }, before),
  )
  if (isMoved)
    workspace.notices.show({
      severity: 'info',
      title: t('editing.keysMoved', { names: [...new Set(names)].join(', ') }),
      lines: [t('editing.keysMovedHint')],
    })
}

/** Stores `value` as a secret, or adds the host to an existing secret with that value. Returns the secret's name. */
function storeSecret(
  workspace: Workspace,
  { value, url: urlText }: InlineCredential,
  serverSecretNames: readonly string[],
): string {
  const url = URL.canParse(urlText) && isHostRule(new URL(urlText).host) ? new URL(urlText) : undefined
  const { secrets } = workspace.access.state
  const siteName = url && !hasPrivateHostname(url) ? url.hostname.split('.').at(-2)! : 'api'
  const usedNames = new Set([...serverSecretNames, ...secrets.map(({ name }) => name)])
  const existingSecret = secrets.find(
    (secret) => secret.value === value && secret.name && !serverSecretNames.includes(secret.name),
  )
  const name =
    existingSecret?.name ?? generateUniqueName(usedNames, `${siteName.toUpperCase().replace(/\W/g, '_')}_KEY`)
  const hosts = new Set([...parseHostList(existingSecret?.hosts ?? ''), ...(url ? [suggestSecretRule(url)] : [])])
  const otherSecrets = secrets.filter((secret) => secret !== existingSecret)
  workspace.access.setSecrets([...otherSecrets, { name, value, hosts: [...hosts].join(', ') }])
  return name
}

function removeKeyFromParams(params: JsonObject, { part, name }: InlineCredential): JsonObject {
  const partValue = params[part]
  if (part === 'url') return { ...params, url: removeQueryParam(partValue as string, name) }
  if (part === 'body' && typeof partValue === 'string')
    return { ...params, body: removeQueryParam(`?${partValue}`, name).slice(1) }
  if (!isObject(partValue)) return params
  // An empty body is kept, because the request would default to GET without one.
  if (part === 'body')
    return { ...params, body: Object.fromEntries(Object.entries(partValue).filter(([key]) => key !== name)) }
  return setAtPath(params, Object.keys(partValue).length > 1 ? [part, name] : [part], undefined)
}

/**
 * Removes the query parameter `name` from `url` by string replacement, because a URL parser would escape references.
 */
function removeQueryParam(url: string, name: string): string {
  return url.replace(/\?([^#]*)/, (_, query: string) => {
    const remainingParams = query.split('&').filter((field) => !new URLSearchParams(field).has(name))
    return remainingParams.length ? `?${remainingParams.join('&')}` : ''
  })
}

function addAuth(params: JsonObject, auth: JsonObject): JsonObject {
  return { ...params, auth: params.auth === undefined ? auth : [params.auth, auth].flat() }
}

/** Removes the key from `draft.input`, where it may be a field value or a query parameter of a URL. */
function removeKeyFromInput(draft: Draft, { name, scheme, value }: InlineCredential): Draft {
  const isKey = (field: Json): boolean => field === value || field === `${scheme} ${value}`
  const removeKey = (field: Json): Json => {
    if (typeof field === 'string') return /^https?:/.test(field) ? removeQueryParam(field, name) : field
    if (isList(field)) return field.map(removeKey)
    if (!isObject(field)) return field
    return Object.fromEntries(
      Object.entries(field).flatMap(([key, childValue]) => (isKey(childValue) ? [] : [[key, removeKey(childValue)]])),
    )
  }
  return draft.input === undefined ? draft : { ...draft, input: isKey(draft.input) ? {} : removeKey(draft.input) }
}
