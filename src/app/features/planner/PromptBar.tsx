import { LoaderCircle, Sparkles } from 'lucide-react'
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { PlanMode } from '../../../planner/request.ts'
import { useShownRun, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { useModelName } from '../../state/model-settings.ts'
import { PLAN_MODE_LABELS } from '../../state/planner/planning-state.ts'
import { Planning } from '../../state/planner/planning.ts'
import { useTypedText } from '../../state/typed-text.ts'
import { t } from '../../ui/i18n/translate.ts'
import { isEnterKey } from '../../ui/keys.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'

export const PROMPT_INPUT_ID = 'prompt-box'

const PlanningProgressPanel = createLazyComponent(
  async () => (await import('./PlanningProgressPanel.tsx')).PlanningProgressPanel,
)

export function PromptBar(): ReactNode {
  const workspace = useWorkspace()
  const planning = workspace.getExtension(Planning)
  const [prompt, setPrompt] = useTypedText(['prompt'], '')
  const [mode, setMode] = useState<PlanMode>()
  const { busy, progress } = useStoreState(planning, (state) => state)
  const run = useShownRun()
  const isOtherPlanShown = run && progress?.result && run.planId !== progress.result.planId
  const inputRef = useRef<HTMLTextAreaElement>(null)
  const model = useModelName()

  function submitPrompt(): void {
    if (!prompt.trim()) return inputRef.current!.focus()
    planning
      .planFromPrompt(prompt.trim(), mode)
      // Selects the text, so that typing replaces it with a follow-up and an arrow key keeps it.
      .then((isPlanned) => isPlanned && document.activeElement === inputRef.current && inputRef.current!.select())
      .catch(workspace.notices.createErrorReporter(t('planner.failed')))
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isEnterKey(event) || event.shiftKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    submitPrompt()
  }

  return (
    <>
      <div className="prompt-bar">
        {busy ? <LoaderCircle size={15} className="status-icon status-running" /> : <Sparkles size={15} />}
        <textarea
          ref={inputRef}
          id={PROMPT_INPUT_ID}
          rows={1}
          aria-label={t('planner.prompt')}
          placeholder={t('planner.promptPlaceholder')}
          value={prompt}
          onChange={({ target }) => setPrompt(target.value)}
          onKeyDown={onKeyDown}
        />
        <button
          className="link hint clip desktop-only planner-name"
          title={t('planner.modelSettings')}
          onClick={() => workspace.view.openSettings('model')}
        >
          {t('planner.by', { planner: model === null ? t('planner.keywordRules') : model || t('planner.yourModel') })}
        </button>
        <select
          className="desktop-only"
          aria-label={t('planner.mode')}
          value={mode ?? ''}
          onChange={({ target }) => setMode((target.value as PlanMode) || undefined)}
        >
          <option value="">{t('planner.autoMode')}</option>
          {Object.entries(PLAN_MODE_LABELS).map(([id, name]) => (
            <option key={id} value={id}>
              {t(name)}
            </option>
          ))}
        </select>
        {busy ? (
          <button onClick={() => planning.cancelPlanning()}>{t('common.cancel')}</button>
        ) : (
          <button onClick={submitPrompt}>{t('planner.plan')}</button>
        )}
      </div>
      {progress && !isOtherPlanShown && <PlanningProgressPanel progress={progress} />}
    </>
  )
}
