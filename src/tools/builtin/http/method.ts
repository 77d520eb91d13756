import type { Json } from '../../../plan/values/json.ts'

export const SAFE_METHODS: readonly string[] = ['GET', 'HEAD', 'OPTIONS']

export function getMethod({ method, body }: { method?: string; body?: Json }): string {
  return method?.toUpperCase() ?? (body === undefined ? 'GET' : 'POST')
}
