import { RefreshCw, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AvailableTool } from '../../ui/available-tool.ts'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'

interface Props {
  name: string
  origin: string
  tools: readonly AvailableTool[]
  onRefresh?: () => void
  onRemove?: () => void
}

export function ServerRow({ name, origin, tools, onRefresh, onRemove }: Props): ReactNode {
  return (
    <li className="server-row">
      <details>
        <summary>
          <strong>{name}</strong>{' '}
          <span className="hint">
            {t('settings.toolCount', { count: tools.length })} · {origin}
          </span>
        </summary>
        <dl>
          {tools.map(({ name: toolName, description, idempotent, mcp }) => (
            <div key={toolName}>
              <dt>
                <code>{toolName}</code>
                {idempotent && (
                  <span className="chip">{mcp?.readOnly ? t('common.readOnly') : t('settings.idempotent')}</span>
                )}
              </dt>
              <dd className="hint clip" title={description}>
                {description}
              </dd>
            </div>
          ))}
        </dl>
      </details>
      {onRefresh && <IconButton icon={RefreshCw} label={t('settings.refreshTools', { name })} onClick={onRefresh} />}
      {onRemove && <IconButton icon={X} label={t('common.remove', { name })} onClick={onRemove} />}
    </li>
  )
}
