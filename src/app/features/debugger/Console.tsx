import { useMemo, type ReactNode } from 'react'
import { evaluateAt } from '../../../analysis/explain/operands.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { ValueView } from '../../components/ValueView.tsx'
import { useRun, useView } from '../../state/hooks.tsx'
import { useTypedText } from '../../state/typed-text.ts'
import { t } from '../../ui/i18n/translate.ts'

/**
 * Evaluates the typed expression at the cursor, in the scope of the selected node. Inside a loop, `$.item` is defined.
 */
export function Console(): ReactNode {
  const history = useRun((runState) => runState.history)
  const [text, setText] = useTypedText(['console'], '')
  const seq = useRun((runState) => runState.seq)
  const node = useView(({ selected }) => history.state.findNode(selected[0] ?? ''))
  const scope = node?.scope ?? history.state.root
  const result = useMemo(
    () => (text.trim() ? evaluateAt(history, scope, text.trim(), seq) : null),
    [history, scope, text, seq],
  )
  const time = formatMs(history.getTimeAt(seq))
  return (
    <div className="console">
      <div>
        <input
          className="code"
          aria-label={t('debugger.consoleInput')}
          placeholder="$.weather.temp > 30"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <p className="hint">
          {scope.container
            ? t('debugger.consoleScopeHint', { time, id: node!.id })
            : t('debugger.consoleHint', { time })}
        </p>
      </div>
      <output aria-label={t('common.value')}>
        {result &&
          ('error' in result ? (
            <p className="callout error">{result.error}</p>
          ) : (
            <ValueView name="value" root={text.trim()} value={result.value} />
          ))}
      </output>
    </div>
  )
}
