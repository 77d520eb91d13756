export default {
  'text.verbatim': '{{text}}',
  'text.sentences': '{{first}}{{second}}',
  'text.list': '{{first}}，{{second}}',
  'text.lines': '{{first}}\n{{second}}',
  'text.truncatedList': '{{list}} 及另外 {{count}} 个',
  'text.omittedLines': '另有 {{count}} 个',
  'text.suggestion': '是否应为“{{name}}”？',

  'type.null': '空值（null）',
  'type.list': '列表',
  'type.object': '对象',
  'type.string': '字符串',
  'type.number': '数字',
  'type.integer': '整数',
  'type.boolean': '布尔值',
  'type.other': '“{{type}}”类型的值',

  'value.tooLarge': '大小超过 {{limit}}',
  'value.tooDeep': '嵌套超过 {{limit}} 层',
  'value.notJson': '该值不是 JSON（{{description}}）',
  'value.fieldNotJson': '{{path}} 不是 JSON（{{description}}）',
  'value.circular': '循环引用',
}
