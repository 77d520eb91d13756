import { parseHttpUrl } from '../security/http/network.ts'

export interface TraceExportSettings {
  protocol: 'http/protobuf' | 'http/json'
  /** Whether inputs, outputs and prompts are sent. */
  content: boolean
  intervalMs: number
}

type Environment = Readonly<Record<string, string | undefined>>

const DEFAULT_DELAY_MS = 1000

/**
 * Returns undefined unless the standard `OTEL_*` variables in `env` specify an endpoint. The SDK reads the header,
 * timeout, compression and certificate variables itself.
 */
export function readTraceExportSettings(
  env: Environment = globalThis.process?.env ?? {},
): TraceExportSettings | undefined {
  const readVariable = (name: string): string | undefined => env[name]?.trim() || undefined
  const readOtlpVariable = (name: string): string | undefined =>
    readVariable(`OTEL_EXPORTER_OTLP_TRACES_${name}`) ?? readVariable(`OTEL_EXPORTER_OTLP_${name}`)
  const endpoint = readOtlpVariable('ENDPOINT')
  if (!endpoint || /^true$/i.test(readVariable('OTEL_SDK_DISABLED') ?? '')) return undefined
  if (!/\botlp\b/i.test(readVariable('OTEL_TRACES_EXPORTER') ?? 'otlp')) return undefined
  const protocol = readOtlpVariable('PROTOCOL') ?? 'http/protobuf'
  // For an invalid endpoint, the SDK would fall back to its default URL.
  if (!parseHttpUrl(endpoint.replace(/\/\/[^/]*@/, '//')))
    return warnInvalidSettings('the OTLP endpoint is not an http or https URL')
  if (protocol !== 'http/protobuf' && protocol !== 'http/json')
    return warnInvalidSettings(`the OTLP protocol must be http/protobuf or http/json, not ${protocol}`)
  return {
    protocol,
    content: /^(true|span_only|span_and_event)$/i.test(
      readVariable('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT') ?? '',
    ),
    intervalMs: Number(readVariable('OTEL_BSP_SCHEDULE_DELAY')) || DEFAULT_DELAY_MS,
  }
}

function warnInvalidSettings(cause: string): undefined {
  console.warn(`dagscope: no trace is sent, since ${cause}.`)
}
