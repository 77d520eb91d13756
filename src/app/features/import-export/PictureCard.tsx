import { CircleAlert, Trophy, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import { isError, type Problem } from '../../../plan/problem.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { CARD_SIZE } from '../../graph/geometry.ts'
import type { SceneNode } from '../../graph/scene.ts'
import { getNodeStateAtCursor, NOT_STARTED, type RunSessionState } from '../../state/run-session.ts'
import { formatCallLabel, formatNodeSettings, formatOutputPreview } from '../../ui/card-text.ts'
import { t, translateMessage } from '../../ui/i18n/translate.ts'
import { describeNodeState, getNodeStatusLabel } from '../../ui/labels.ts'
import { getNodeIcon } from '../../ui/node-kinds.ts'
import { getStatusIcon } from '../../ui/status.tsx'
import { getPageNodeType } from '../../ui/node-types/registry.ts'
import type { Font, PictureStyle } from './picture-style.ts'

/** An icon or a text span in an `InlineRow`. */
export type InlineItem = { color: string } & ({ icon: LucideIcon } | { text: string; font: Font })

const NAME_FONT: Font = { size: 13.5, bold: true }
const DETAIL_FONT: Font = { size: 12 }
const CODE_FONT: Font = { size: 11, mono: true }
const TIME_FONT: Font = { size: 11.5 }
const ICON_SIZE = 14
const GAP = 5
const PADDING = 11
const DIAMOND_TEXT_WIDTH = 130

/** Renders `items` side by side, truncated at `maxWidth`. `x` is the left edge, or the center if `centered` is set. */
export function InlineRow(props: {
  items: InlineItem[]
  x: number
  y: number
  maxWidth: number
  centered?: boolean
  style: PictureStyle
}): ReactNode {
  const { items, x, y, maxWidth, centered, style } = props
  let usedWidth = 0
  const positionedItems = items.map((item) => {
    const text = 'text' in item ? style.truncateText(item.text, item.font, maxWidth - usedWidth) : ''
    const offset = usedWidth
    usedWidth += ('text' in item ? style.measureText(text, item.font) : ICON_SIZE) + GAP
    return { item, text, offset }
  })
  const left = centered ? x - (usedWidth - GAP) / 2 : x
  return positionedItems.map(({ item, text, offset }, index) =>
    'icon' in item ? (
      <item.icon key={index} x={left + offset} y={y - ICON_SIZE / 2} size={ICON_SIZE} color={item.color} />
    ) : (
      <text
        key={index}
        x={left + offset}
        y={y + 0.35 * item.font.size}
        fill={item.color}
        fontSize={item.font.size}
        fontWeight={item.font.bold ? 600 : undefined}
        fontFamily={item.font.mono ? style.mono : undefined}
      >
        {text}
      </text>
    ),
  )
}

interface Props {
  node: SceneNode
  /** The run at the timeline cursor, or null when a plan is rendered. */
  cursor: RunSessionState | null
  problem: Problem | undefined
  style: PictureStyle
}

export function PictureCard({ node, cursor, problem, style }: Props): ReactNode {
  const { source, run, loop, fold, x, y, width, height } = node
  const { colors } = style
  const state = cursor ? getNodeStateAtCursor(cursor, run) : NOT_STARTED
  const displayStatus = getDisplayStatus(state)
  const isFaded = displayStatus === 'skipped' || displayStatus === 'cancelled'
  const isTinted = !isFaded && displayStatus !== 'pending'
  const isDiamond = getPageNodeType(source.type).cardShape === 'diamond' && !loop
  const isRaceWinner = state.status === 'done' && typeof run?.spec.raceGroup === 'string'
  const createTextItem = (text: string, font: Font, color = colors.muted): InlineItem => ({ text, font, color })

  const titleItems = [
    isRaceWinner ? { icon: Trophy, color: colors.done } : { icon: getNodeIcon(source, loop), color: colors.muted },
    createTextItem(getCardTitle(node), NAME_FONT, isFaded ? colors.muted : colors.text),
  ]
  const status = cursor
    ? [
        { icon: getStatusIcon(displayStatus), color: colors[displayStatus] },
        createTextItem(getNodeStatusLabel(state), { ...DETAIL_FONT, bold: true }, colors[displayStatus]),
      ]
    : []
  const callItems = [
    ...status,
    createTextItem(isDiamond && cursor ? formatOutputPreview(state) : formatCallLabel(source, loop), CODE_FONT),
  ]
  const problemColor = problem && (isError(problem) ? colors.failed : colors.degraded)
  const detailItems = problemColor
    ? [{ icon: CircleAlert, color: problemColor }, createTextItem(translateMessage(problem), DETAIL_FONT, problemColor)]
    : [
        createTextItem(
          getCardDetail(node, cursor),
          DETAIL_FONT,
          isTinted && displayStatus !== 'done' && displayStatus !== 'running' ? colors[displayStatus] : undefined,
        ),
      ]
  const time = cursor && state.startedAt !== null ? formatMs((state.endedAt ?? cursor.time) - state.startedAt) : ''
  const maxWidth = Math.min(width - 2 * PADDING, 420)
  const timeWidth = style.measureText(time, TIME_FONT)

  const renderShape = (attributes: object): ReactNode =>
    isDiamond ? (
      <path d={`M0,${height / 2} ${width / 2},-5 ${width},${height / 2} ${width / 2},${height + 5}z`} {...attributes} />
    ) : (
      <rect width={width} height={height} rx={9} {...attributes} />
    )
  const border = problem && isError(problem) ? colors.failed : isTinted ? colors[displayStatus] : colors['line-strong']
  const outline = { stroke: border, strokeOpacity: isTinted ? 0.6 : 1, strokeDasharray: isFaded ? '3 3' : undefined }
  return (
    <g transform={`translate(${x} ${y})`} data-node-id={node.id}>
      {fold === 'folded' && renderShape({ x: 4, y: 4, fill: colors.raised, ...outline })}
      {renderShape({
        fill: isFaded ? colors.sunken : colors.raised,
        fillOpacity: fold === 'unfolded' ? 0.55 : 1,
        ...outline,
      })}
      {isTinted && renderShape({ fill: colors[displayStatus], fillOpacity: 0.05 })}
      {isDiamond ? (
        [titleItems, callItems].map((items, row) => (
          <InlineRow
            key={row}
            items={items}
            x={width / 2}
            y={CARD_SIZE.height / 2 - 9 + 18 * row}
            maxWidth={DIAMOND_TEXT_WIDTH}
            centered
            style={style}
          />
        ))
      ) : (
        <>
          <InlineRow
            items={titleItems}
            x={PADDING}
            y={19}
            maxWidth={maxWidth - (time ? timeWidth + GAP : 0)}
            style={style}
          />
          {time && (
            <InlineRow
              items={[createTextItem(time, TIME_FONT)]}
              x={PADDING + maxWidth - timeWidth}
              y={19}
              maxWidth={maxWidth}
              style={style}
            />
          )}
          <InlineRow items={callItems} x={PADDING} y={39.5} maxWidth={maxWidth} style={style} />
          <InlineRow items={detailItems} x={PADDING} y={58.5} maxWidth={maxWidth} style={style} />
        </>
      )}
    </g>
  )
}

function getCardTitle({ source, run }: SceneNode): string {
  if (!run || run.scope.index === null || run.scope.body !== run) return source.name ?? source.id
  const { index, container } = run.scope
  return container!.spec.source.repeat ? t('common.round', { number: index + 1 }) : `${source.id}[${index}]`
}

function getCardDetail({ source, run }: SceneNode, cursor: RunSessionState | null): string {
  const state = cursor ? getNodeStateAtCursor(cursor, run) : NOT_STARTED
  if (!cursor || !run || (state.status === 'pending' && state.phase === null)) return formatNodeSettings(source)
  if (!run.scopes || state.startedAt === null) return describeNodeState(state, run) || formatOutputPreview(state)
  const { total, settled } = cursor.history.getProgressAt(run, cursor.seq)
  const { work } = run.spec
  return work.kind === 'repeat' ? t('canvas.roundProgress', { round: total, max: work.max }) : `${settled}/${total}`
}
