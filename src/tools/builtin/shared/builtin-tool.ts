import type { ModelSettings } from '../../../models/settings.ts'
import type { UrlToolName } from '../../../plan/expressions/param-escaping.ts'
import type { JsonObject } from '../../../plan/values/json.ts'
import type { ToolContext, ToolDefinition, Tools } from '../../../runtime/tool.ts'
import type { WebClient } from '../../../security/web-client.ts'
import type { KnowledgeStore } from '../knowledge/store.ts'

/** A web service whose URL the user can set, with `--service NAME=URL` or in the page's settings. */
interface Service {
  /** Absent if the service is used only when the user sets its URL. */
  defaultUrl?: string
  /** The name of the service that is called instead, if its URL is set. */
  replacedBy?: string
}

interface BuiltinToolFields<ServiceName extends string> extends Pick<ToolDefinition, 'idempotent'> {
  description: string
  /** A JSON Schema. The implementation receives the `default` of each absent property. */
  params: JsonObject
  /** The services that the tool calls, by name. The consent dialog lists their hosts. */
  services?: Readonly<Record<ServiceName, Service>>
  usesKnowledge?: boolean
  /** Returns the reason that the tool is unusable in `environment`, or undefined. */
  getUnavailableReason?(environment: BuiltinEnvironment): string | undefined
}

/**
 * The definition of a built-in tool. It imports no implementation, so that the page, the planner and the command line
 * can list tools without loading them.
 *
 * `takesUrl` means that the tool sends a request to `params.url`. The plan compiler escapes the references in that URL
 * and cannot import tools, so the name must also be in its `URL_TOOLS`.
 */
export type BuiltinTool<Name extends string = string, ServiceName extends string = string> = {
  name: Name
} & BuiltinToolFields<ServiceName> & { takesUrl?: Name extends UrlToolName ? true : string extends Name ? true : never }

export function defineBuiltinTool<Name extends string, ServiceName extends string = never>(
  tool: BuiltinTool<Name, ServiceName>,
): BuiltinTool<Name, ServiceName> {
  return tool
}

/** The dependencies that all built-in tools of a run share. */
export interface BuiltinEnvironment {
  web: WebClient
  /** The service URLs that the user set, by name. */
  serviceUrls: Readonly<Record<string, string | undefined>>
  knowledge: KnowledgeStore
  model: ModelSettings | undefined
  /** Returns all tools of the run, including the user's. */
  getTools(): Tools
}

/** The second argument of an implementation. */
export interface BuiltinContext extends BuiltinEnvironment {
  tool: BuiltinTool
  call: ToolContext
}

/** `params` has been validated against the schema in the tool's definition. */
export type BuiltinImplementation = (params: never, context: BuiltinContext) => Promise<unknown>
