/** Maps each field of another engine whose value the importer converts to its expected type and its canonical field. */
export const CONVERTED_FIELDS: Readonly<Record<string, readonly [type: string, canonicalField: string]>> = {
  input_map: ['object', 'params'],
  max_retries: ['number', 'retry.max_attempts'],
  retry_delay_seconds: ['number', 'retry.base_delay'],
  timeout_seconds: ['number', 'attempt_timeout'],
  timeout_ms: ['number', 'attempt_timeout'],
  critical: ['boolean', 'on_failure'],
}
