import { getBezierPath, Position } from '@xyflow/react'
import { Flag } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Problem } from '../../../plan/problem.ts'
import { getEdgeStateAtCursor } from '../../components/edge-state.ts'
import { CARD_SIZE, type Box } from '../../graph/geometry.ts'
import { getSourceNodes, type Scene, type SceneEdge, type SceneRace } from '../../graph/scene.ts'
import type { RunSessionState } from '../../state/run-session.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { Font, PictureStyle } from './picture-style.ts'
import { InlineRow, PictureCard } from './PictureCard.tsx'

const LABEL_FONT: Font = { size: 11, bold: true }
const MAX_LABEL_WIDTH = 160

export interface PictureProps {
  scene: Scene
  /** The region of `scene` that the picture covers. */
  frame: Box
  caption: string
  cursor: RunSessionState | null
  problemsByNode: ReadonlyMap<string | null, Problem>
  style: PictureStyle
}

/**
 * Renders all of `scene` as the canvas does, regardless of the viewport. The output is plain SVG that other programs
 * can edit.
 */
export function Picture({ scene, frame, caption, cursor, problemsByNode, style }: PictureProps): ReactNode {
  const { x, y, width, height } = frame
  const depths = [...new Set(scene.nodes.map(({ depth }) => depth))].toSorted((a, b) => a - b)
  const heading = { text: caption, font: { size: 13, bold: true }, color: style.colors.muted }
  return (
    <svg width={width} height={height} viewBox={`${x} ${y} ${width} ${height}`} fontFamily={style.sans}>
      <rect {...frame} fill={style.colors.sunken} />
      <InlineRow items={[heading]} x={x + 24} y={y + 26} maxWidth={width - 48} style={style} />
      {depths.map((depth) => (
        <g key={depth}>
          {scene.races.map((race) => race.depth === depth && <RaceOutline key={race.id} race={race} style={style} />)}
          {scene.edges.map(
            (edge) => edge.to.depth === depth && <EdgeLine key={edge.id} {...{ edge, cursor, style }} />,
          )}
          {scene.nodes.map(
            (node) =>
              node.depth === depth && (
                <PictureCard key={node.id} problem={problemsByNode.get(node.id)} {...{ node, cursor, style }} />
              ),
          )}
        </g>
      ))}
      {scene.edges.map((edge) => edge.label && <EdgeLabel key={edge.id} {...{ edge, cursor, style }} />)}
    </svg>
  )
}

function RaceOutline({
  race: { name, x, y, width, height },
  style,
}: {
  race: SceneRace
  style: PictureStyle
}): ReactNode {
  const color = style.colors.accent
  const items = [
    { icon: Flag, color },
    { text: t('common.race', { name }), font: LABEL_FONT, color },
  ]
  return (
    <>
      <rect {...{ x, y, width, height }} rx={13} fill={color} fillOpacity={0.06} stroke={color} strokeOpacity={0.35} />
      <InlineRow items={items} x={x + 12} y={y + 12} maxWidth={width - 24} style={style} />
    </>
  )
}

type EdgeProps = { edge: SceneEdge } & Pick<PictureProps, 'cursor' | 'style'>

function getEdgePath({ from, to }: SceneEdge): ReturnType<typeof getBezierPath> {
  return getBezierPath({
    sourceX: from.x + from.width,
    sourceY: from.y + ('members' in from ? from.height : CARD_SIZE.height) / 2,
    sourcePosition: Position.Right,
    targetX: to.x - 5,
    targetY: to.y + CARD_SIZE.height / 2,
    targetPosition: Position.Left,
  })
}

function EdgeLine({ edge, cursor, style: { colors } }: EdgeProps): ReactNode {
  const state = cursor && getEdgeStateAtCursor(getSourceNodes(edge), edge.label, cursor)
  const color = state === 'taken' ? colors.done : state === 'broken' ? colors.failed : colors.edge
  return (
    <g opacity={state === 'untaken' ? 0.35 : state === 'taken' ? 0.75 : undefined}>
      <path
        d={getEdgePath(edge)[0]}
        fill="none"
        stroke={color}
        strokeWidth={1.5}
        strokeDasharray={edge.soft ? '5 4' : undefined}
      />
      <path d={`M${edge.to.x},${edge.to.y + CARD_SIZE.height / 2} l-7,-4 v8 z`} fill={color} />
    </g>
  )
}

function EdgeLabel({ edge, cursor, style }: EdgeProps): ReactNode {
  const { colors } = style
  const isTaken = cursor && getEdgeStateAtCursor(getSourceNodes(edge), edge.label, cursor) === 'taken'
  const [, x, y] = getEdgePath(edge)
  const text = style.truncateText(edge.label, LABEL_FONT, MAX_LABEL_WIDTH)
  const width = style.measureText(text, LABEL_FONT) + 14
  return (
    <>
      <rect
        x={x - width / 2}
        y={y - 9}
        width={width}
        height={18}
        rx={9}
        fill={colors.raised}
        stroke={isTaken ? colors.done : colors['line-strong']}
      />
      <InlineRow
        items={[{ text, font: LABEL_FONT, color: isTaken ? colors.done : colors.muted }]}
        {...{ x, y, style }}
        maxWidth={width}
        centered
      />
    </>
  )
}
