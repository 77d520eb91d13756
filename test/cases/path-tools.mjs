export default {
  rows: ({ n }) => (console.log('TOOL a CALLED'), Array.from({ length: n }, (_, id) => ({ id }))),
  deep: ({ n }) => {
    console.log('TOOL a CALLED')
    let v = { id: 0 }
    for (let id = 1; id < n; id++) v = { id, reply: v }
    return v
  },
  count: ({ v }) => v.length,
  wait: () => new Promise((done) => setTimeout(done, 2000, 1)),
}
