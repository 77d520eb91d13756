export default {
  'model.providerNotConfigured': '模型“{{model}}”需要 {{provider}}，但尚未配置。',
  'model.invalidUrl': '模型的 URL 必须以 http:// 或 https:// 开头，且不能包含用户名或密码。',
  'model.invalidKey': 'API 密钥含有可打印 ASCII 以外的字符，请重新粘贴。',
  'model.nameRequired': '请指定要使用的 {{provider}} 模型。',
  'model.promptTooLong':
    '提示词对 {{url}} 的模型来说过长。请缩短提示词，或选择上下文更长的模型。服务器返回：{{detail}}',
  'model.redirect': '{{url}} 返回了重定向。请把模型的 URL 设为重定向的目标地址。',
  'model.webPage': '{{url}} 返回的是网页而不是模型的回复。请检查 URL 是否以 /v1 结尾。',
  'model.failed': '{{url}} 的模型调用失败：{{detail}}',
  'model.httpError': '{{url}} 的模型返回 HTTP {{status}}：{{detail}}',
  'model.outOfCredit': '账户余额不足。',
  'model.checkKey': '请检查 API 密钥。',
  'model.checkName': '请检查模型名称，以及 URL 是否以 /v1 结尾。',
  'model.rateLimited': '已超出速率限制。',
  'model.rateLimitedWithDelay': '已超出速率限制，需等待 {{delay}} 后重试。',
  'model.lengthLimit': '模型的回复达到长度上限，已被截断。',
  'model.refused': '模型拒绝了请求，或被内容过滤拦截。',
  'model.endedEarly': '来自 {{url}} 的回复在模型完成之前就结束了。',
  'model.testTimeout': '模型在两分钟内没有响应。',

  'network.unreachable': '无法连接 {{url}}：{{reason}}',
  'network.unreachableOrBlocked':
    '无法连接 {{url}}。可能是服务未运行，也可能是浏览器拦截了跨域请求（CORS）。要允许该请求，服务器须返回 Access-Control-Allow-Origin: {{origin}}',
}
