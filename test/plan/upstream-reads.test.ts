import { expect, test } from 'vitest'
import { checkPlan } from '../../src/plan/check.ts'
import { findUpstreamReads } from '../../src/plan/expressions/upstream-reads.ts'

test.each([
  ['upstream.a + upstream?.b + upstream["c"] + upstream?.[`d`].e', ['a', 'b', 'c', 'd.e']],
  ["const { a, b: x, 'c-1': y = f(1, 2), d = {}, ...rest } = upstream", ['a', 'b', 'c-1', 'd']],
  ['const { x } = upstream.group; upstream.each[0].y', ['group.x', 'each.y']],
  ["const all = upstream; 'b' in upstream ? all.a : 0", ['b', 'a']],
  ['`upstream.no ${{ k: upstream.a }.k} upstream.no ${`${upstream.b}`}`', ['a', 'b']],
  ["// upstream.no\n/* upstream.no */ 'upstream.no'; /'upstream.no[/]/.test(upstream.a) / upstream.b / 2", ['a', 'b']],
  ['params.upstream.no; upstream[key].no; const { no } = upstream[key]; Object.keys(upstream).length', []],
  ['const upstream = { no: 1 }; upstream.no', []],
  ['upstream.a; ]}) "unclosed `', ['a']],
])('finds the upstream reads in %s', (source, expected) => {
  expect(findUpstreamReads(source).map(({ members }) => members.map(({ name }) => name).join('.'))).toEqual(expected)
})

test('reading a node that is not a dependency is a warning with a fix, not an error', () => {
  const source = 'upstream.listed + upstream.read + upstream.other + upstream.lsited + upstream.hasOwnProperty("x")'
  const script = { type: 'code', depends_on: ['listed'], params: { source, value: '{{ $.read }}' } }
  const nodes = ['listed', 'read', 'other'].map((id) => ({ id, tool: 't' }))
  expect(checkPlan({ nodes: [...nodes, { id: 'sum', ...script }] }).problems).toMatchObject([
    { severity: 'warning', code: 'unknown_upstream', fixes: [{ kind: 'add_edge', from: 'other', to: 'sum' }] },
    {
      message: expect.stringContaining('upstream.lsited'),
      fixes: [{ kind: 'use_id', node: 'sum', wrong: 'lsited', right: 'listed' }],
    },
  ])
  const inLoop = { id: 'group', type: 'group', nodes: [{ id: 'sum', for_each: [1], ...script }] }
  expect(checkPlan({ nodes: [...nodes, inLoop] }).problems.map(({ node }) => node)).toEqual(['group/sum', 'group/sum'])
})
