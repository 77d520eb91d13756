export default {
  'traces.library': 'dagscope 库',
  'traces.connectTitle': '观察你的智能体',
  'traces.libraryHint': '给运行加上此选项，或给命令行加上此参数，运行过程就会实时显示在这里。',
  'traces.otlpHint': '用这些环境变量启动任何导出 OpenTelemetry 追踪的程序。每个跨度结束时就会显示在这里。',
  'traces.tokenHint': '令牌在 dagscope 每次启动时都会改变。请勿外传：它也能访问服务器提供给本页面的工具和文件。',
  'traces.noServerHint':
    '要接收运行，请在本机启动 dagscope 并打开它输出的地址。已保存的 OTLP JSON 文件可以直接拖到本页面。',
  'traces.inOtherTab': '在另一个标签页中',
  'traces.fromProgram': '来自程序',
  'traces.imported': '导入的追踪',
  'traces.inferredOrderHint': '追踪在这些位置没有链接，顺序是根据各跨度的起止时间推测的。',
  'traces.inferredOrder': '顺序为推断',
  'traces.span': '跨度',
}
