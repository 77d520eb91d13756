export type LookupKind = 'fetch' | 'weather' | 'outing' | 'news' | 'compare' | 'search'
export type Intent = LookupKind | 'save' | 'review' | 'translate' | 'summarise' | 'write'

const WRITE_VERBS =
  'write|draft|compose|prepare|create|make|generate|suggest|recommend|plan|pick|choose|decide|remind|warn'
const SEARCH_VERBS = 'search|research|look up|look for|find|investigate|google'
const REVIEW_VERBS = 'review|proofread|verify|fact-check|audit'
const ENGLISH_VERBS = `${WRITE_VERBS}|${SEARCH_VERBS}|${REVIEW_VERBS}|send|e-?mail|summari[sz]e|translate|save|store|check|get|fetch|read|compare|tell|give|show`
const CHINESE_VERBS = '搜索|查找|查询|查看|调研|研究|比较|对比|看看|获取|了解|搜|查|找'

/**
 * Patterns for the action that a clause requests. The first match wins, and takes precedence over `LOOKUP_PATTERNS`.
 */
export const ACTION_PATTERNS: readonly (readonly [Intent, RegExp])[] = [
  ['save', /^(save|store|archive)\b|保存|存入|存档|存到/i],
  ['review', new RegExp(String.raw`^(${REVIEW_VERBS})\b|审阅|审核|校对|核对`, 'i')],
  ['translate', /^translate\b|翻译/i],
  ['summarise', /^(summari[sz]e|sum up|recap|give me a summary)\b|总结|概括|汇总/i],
  ['write', new RegExp(String.raw`^(${WRITE_VERBS})\b|写|起草|推荐|建议|提醒|规划|制定|^生成|^安排`, 'i')],
]

/** Patterns for the lookup that a clause requires. The first match wins. */
export const LOOKUP_PATTERNS: readonly (readonly [LookupKind, RegExp])[] = [
  ['fetch', /https?:\/\//i],
  ['weather', /\b(weather|forecast|temperature|rain(ing)?|umbrella)\b|天气|气温|下雨|带伞/i],
  ['outing', /\bgood (day |time )?(for|to) (visit|go)|\b(trip|travel) to\b|适合去|适合逛|.[一两二三\d]日游/i],
  ['news', /\b(news|headlines)\b|新闻|资讯/i],
  ['compare', /\b(compare|versus|vs|difference between|which is better)\b|比较(?![好多少大小])|对比|的区别|哪个更?好/i],
  [
    'search',
    new RegExp(
      String.raw`\b(${SEARCH_VERBS})\b|^(who|what|when|where|why|how)\b|调研|研究|搜|(?<!检)查|^找|什么|怎么|如何|多少|哪`,
      'i',
    ),
  ],
]

/** Matches the separator between sequential steps. */
export const STEP_SEPARATOR: RegExp =
  /(?:\b(?:and then|then|after that|afterwards|(?:and )?finally)\b|(?<!\b(?:vs|e\.g|i\.e|Mrs?|Dr|St)|^\d+)[.?!;](?=\s|$)|然后|接着|之后|最后|后(?=保存|翻译|总结|写)|，再|[。？！；\n])/im

/** Matches the separator between clauses of one step. An "and" between two nouns does not match. */
export const CLAUSE_SEPARATOR: RegExp = new RegExp(
  String.raw`(?:,? and |, )(?=(?:also )?(?:${ENGLISH_VERBS}|if|otherwise|what|(?:the )?(?:latest )?(?:\w+ )?(?:news|weather))\b)|，|,(?=\p{Script=Han})|同时|并且|以及|(?<!合)并(?![行发])|(?<=天气|新闻)[和与、]`,
  'iu',
)

/** Matches the separator between items in a list of subjects. */
export const LIST_SEPARATOR: RegExp = /, and |,| (?:and|or|versus|vs\.?) |[和与跟、]|还是/i

/** Matches polite phrases, numbering and conjunctions before a clause, and punctuation after it. */
export const PADDING_PATTERN: RegExp =
  /^(?:[\s,，*-]|\d+[.)、](?!\d)|(?:please|also|first|next|and|hey|hi|(?:can|could|would) you|i (?:want|need) (?:you )?to|help me)\b|请问?|麻烦|帮我|给我|我想|首先|先|再|分别)+|[\s,，]$|\bplease$/gi

/** Matches the words of a lookup clause that are not part of its subject. */
export const STOP_WORDS_PATTERN: RegExp = new RegExp(
  [
    String.raw`^(?:(?:what(?:'?s| is| are)|how(?:'s| is)|which is better[,:]?|difference between|${ENGLISH_VERBS}|me|the|latest|today's|current|for|about|out|web|online|some)\s+)+`,
    String.raw`\b(?:in parallel|at the same time)\b`,
    `一下|关于|最新的?|的区别|哪个更?好|的?(?:资料|信息)$|^(?:${CHINESE_VERBS})下?`,
  ].join('|'),
  'gi',
)

/** Matches additional words to strip when the subject is a location or a topic. */
export const SUBJECT_CONTEXT_PATTERN: RegExp = new RegExp(
  [
    String.raw`^.*\b(?:for visiting|to visit|for going to|to go to|trip to|travel to)\b`,
    String.raw`^.*\b(?:weather|forecast|temperature|rain(?:ing)?|umbrella|news|headlines)\b.*?\b(?:in|for|at|of|about|on|from)\b`,
    String.raw`^(?:will|is|do|should)\b.*`,
    String.raw`(?:'s )?\b(?:weather|forecast|temperature|news|headlines)\b(?: like)?`,
    String.raw`\b(?:today|tomorrow|tonight|right now|(?:this|next) week(?:end)?)\b(?:'s)?`,
    '^.*适合[去逛]|^(?:总结|概括|汇总|规划|制定|安排)|一[个份]|(?:今天|明天|今日|周末|现在)的?|怎么样|如何|[玩吗呢]|的?(?:天气|气温|新闻|资讯)|(?:会不会|会|要不要|要)?(?:下雨|带伞)|的?[一两二三\\d]日游.*',
  ].join('|'),
  'gi',
)

export const IF_PATTERN: RegExp = /^(?:if|如果|要是)/i
export const ELSE_PATTERN: RegExp = /^(?:otherwise|else|否则|不然)[\s,就]*/i
export const NEGATION_PATTERN: RegExp = /\b(?:not|no|never)\b|n['’]t\b|[不没]/i
/** Group 1 of both temperature patterns captures the threshold, if there is one. */
export const HIGH_TEMPERATURE_PATTERN: RegExp =
  /(?:above|over|(?:hott|warm|high)er than|超过|高于|大于) ?(-?\d+)|\bhot\b|热/i
export const LOW_TEMPERATURE_PATTERN: RegExp = /(?:below|under|(?:cold|low)er than|低于|小于) ?(-?\d+)|\bcold\b|冷/i
export const THEN_CLAUSE_PATTERN: RegExp = new RegExp(String.raw`(?:, |就|(?=\b(?:${ENGLISH_VERBS})\b))(.+)`, 'i')
/**
 * Chinese text has no spaces, so Han characters are part of a URL only at the start of a page name or a query value.
 */
const URL_PART = String.raw`\([^\s()]*\)|(?<=\/(?:wiki|item)\/|=)(?:(?!的|并|和|然后)\p{Script=Han})+`
const URL_CHARACTER = String.raw`[^\s，。、；"'<>()\p{Script=Han}]`
export const URL_PATTERN: RegExp = new RegExp(
  String.raw`https?:\/\/(?:${URL_PART}|${URL_CHARACTER})+(?<![.,;:!?])`,
  'gu',
)

export const FOLLOW_UP_PATTERN: RegExp =
  /^(?:also|and also|additionally|instead|(?:add|remove|drop|skip|replace)\b.*\b(?:step|node)s?)\b|\b(?:as well|too|instead)\W*$|^(?:另外|还要|顺便|再加|也|改成|改为|去掉|删掉)/iu
export const REMOVAL_PATTERN: RegExp = /\b(?:remove|drop|skip|replace|instead)\b|改成|改为|去掉|删掉/i
export const GREETING_PATTERN: RegExp =
  /^(?:hi|hello|hey|thanks|thank you|good (?:morning|evening)|你好|您好|谢谢)[\p{P}\s]*$/iu
export const KNOWLEDGE_BASE_PATTERN: RegExp =
  /\b(?:(?:my|our) (?:notes|documents|docs)|knowledge base)\b|知识库|我们?的(?:笔记|文档|资料)/i
export const DECLINED_REQUEST_PATTERN: RegExp =
  /^[^{[]{0,80}(?:\bI(?: can(?:not|['’]t)| won['’]t| will not|(?: am|['’]m) (?:unable|not able) to) (?:help|assist|do|provide|create|generate|make|write|continue|comply|fulfil|plan|support)|\bI(?: must| have to)? (?:decline|refuse)|\bsorry, (?:but )?I can(?:not|['’]t)\W*$|(?:我|抱歉[，,]?\s*我?)(?:无法|不能))/i
export const RETRACTION_PATTERN: RegExp = /\b(?:not|no|cannot|unable|sorry|declin\w+|refus\w+)\b|n['’]t\b|抱歉|无法|不/i
