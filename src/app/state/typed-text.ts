import type { Json, JsonKey } from '../../plan/values/json.ts'
import { useStoreState, useWorkspace } from './hooks.tsx'
import { SessionRecord } from './session-record.ts'

class TypedValues extends SessionRecord<Json> {
  constructor() {
    super('dagscope-typed-text')
  }

  setValue(key: string, value: Json | undefined): void {
    this.setEntry(key, value)
  }
}

/**
 * `useState` for text that the user has typed and not submitted. It is kept under `key` when the component unmounts
 * and when the page reloads. Setting undefined restores `initial`.
 */
export function useTypedText<Value extends Json = string>(
  key: readonly JsonKey[],
  initial: NoInfer<Value>,
): [Value, (value: Value | undefined) => void] {
  const storeKey = JSON.stringify(key)
  const typedValues = useWorkspace().getExtension(TypedValues)
  const typed = useStoreState(typedValues, (values) => values[storeKey]) as Value | undefined
  return [typed ?? initial, (value) => typedValues.setValue(storeKey, value)]
}
