import type { BuiltinEnvironment, BuiltinTool } from './builtin-tool.ts'

/** Returns the URL template of the service `name`: the user's, or else the default of `tool`, or else ''. */
export function resolveServiceUrl(
  tool: BuiltinTool,
  name: string,
  serviceUrls: BuiltinEnvironment['serviceUrls'],
): string {
  return serviceUrls[name]?.trim() || (tool.services?.[name]?.defaultUrl ?? '')
}

/** Returns an error message if `url` is invalid, or else undefined. */
export function validateServiceUrl(url: string): string | undefined {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url.replaceAll('{language}', 'en')))
    return 'It must be a URL that starts with http:// or https://.'
  return /^[^/]*\/\/[^/]*@/.test(url) ? 'It must contain no user name or password.' : undefined
}
