import type { Catalog } from '../../../plan/messages/message.ts'
import { createTranslator } from './translator.ts'

const areaCatalogs = import.meta.glob<Catalog>('./zh/*.ts', { eager: true, import: 'default' })

/**
 * Simplified Chinese for the page's texts and the library's messages. A plural has one form, with no suffix.
 * @internal
 */
export const CHINESE_CATALOG: Catalog = Object.assign({}, ...Object.values(areaCatalogs))

export const translateToChinese = createTranslator('zh-Hans', CHINESE_CATALOG)
