export default {
  'examples.overview': '竞速、重试、兜底与失败',
  'examples.chain': '四步串行',
  'examples.parallel': '带条件和兜底的并行',
  'examples.race': '三路搜索竞速',
  'examples.waves': '即时调度与波次调度',
  'examples.branch': '分支与软依赖',
  'examples.approval': '遍历列表后审批',
  'examples.loop': '带退出条件的循环',
  'examples.replan': '动态扩展与重新规划',
  'examples.broken': '待调试的错误计划',
}
