import { Fragment, useState, type ReactNode } from 'react'
import { insertNode } from '../../state/editing/commands.ts'
import { useDerivedState, useWorkspace } from '../../state/hooks.tsx'
import { isPlanShown } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { NODE_KIND_MIME_TYPE } from '../../ui/node-kinds.ts'
import { useNodeKinds } from './use-node-kinds.ts'

export function Palette(): ReactNode {
  const workspace = useWorkspace()
  const canAdd = useDerivedState(isPlanShown)
  const [query, setQuery] = useState('')
  const groups = useNodeKinds()
    .map(({ title, kinds }) => ({
      title,
      kinds: kinds.filter(({ label, hint }) => `${label} ${hint}`.toLowerCase().includes(query.trim().toLowerCase())),
    }))
    .filter(({ kinds }) => kinds.length > 0)
  return (
    <fieldset className="palette-controls" disabled={!canAdd}>
      <div className="palette">
        <input
          type="search"
          aria-label={t('palette.search')}
          placeholder={t('common.search')}
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        {groups.length === 0 && <p className="hint">{t('common.noMatches')}</p>}
        {groups.map(({ title, kinds }) => (
          <Fragment key={title}>
            <h2>{title}</h2>
            {kinds.map((kind) => (
              <button
                key={kind.label}
                className="quiet"
                title={kind.hint}
                draggable
                onDragStart={({ dataTransfer }) =>
                  dataTransfer.setData(
                    NODE_KIND_MIME_TYPE,
                    JSON.stringify({ baseId: kind.baseId, fields: kind.fields }),
                  )
                }
                onClick={() => insertNode(workspace, kind)}
              >
                <kind.icon size={14} />
                <span className="clip">{kind.label}</span>
              </button>
            ))}
          </Fragment>
        ))}
      </div>
    </fieldset>
  )
}
