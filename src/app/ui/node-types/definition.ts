import type { LucideIcon } from 'lucide-react'
import type { NodeType } from '../../../plan/node-types/registry.ts'
import type { Json, JsonObject } from '../../../plan/values/json.ts'
import type { Label } from '../i18n/translate.ts'

interface BoundField {
  readonly label: Label
  /** The dotted path of the field within the node. */
  readonly path: string
  readonly hint?: Label
  readonly placeholder?: Label
  /** The value stored when the input is empty. By default the field is removed. */
  readonly emptyValue?: Json
}

/** A control of the node form. Forms are data, so that their components load only with the inspector's forms. */
export type FormField =
  | (BoundField & { readonly control: 'text'; readonly multiline?: boolean; readonly code?: boolean })
  /** Multi-line text, with a hint about the syntax of references. */
  | (BoundField & { readonly control: 'template' })
  | (BoundField & { readonly control: 'yaml' })
  | (BoundField & {
      readonly control: 'select'
      readonly options: readonly (readonly [value: Json | undefined, label: Label])[]
    })
  /** Two controls side by side. */
  | { readonly control: 'pair'; readonly fields: readonly [FormField, FormField] }
  /** The `tool` field, and the params that the tool's schema declares. */
  | { readonly control: 'tool' }
  /** A row for each param that is not in `except`. */
  | { readonly control: 'params'; readonly except: readonly string[] }
  /** A row for each item of `cases`. */
  | { readonly control: 'cases' }

/** How the page displays and edits a node type. Each is the default export of a file in this directory. */
export interface PageNodeType {
  readonly type: NodeType
  readonly icon: LucideIcon
  /** The default is a rectangle. */
  readonly cardShape?: 'diamond'
  /** The palette lists its entries in ascending `order`. Null omits the type from it. */
  readonly palette: { readonly label: Label; readonly hint: Label; readonly order: number } | null
  /** The fields, other than `id` and `type`, that make a new node valid. */
  readonly initialFields: JsonObject
  readonly form: readonly FormField[]
  /** Whether the simulation section scripts the user's answer instead of an output. */
  readonly asksApproval?: boolean
}
