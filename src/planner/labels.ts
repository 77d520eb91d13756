/** The text that the keyword rules write into a plan, by language. */
const LABELS = {
  en: {
    label: 'Made by keyword rules',
    fetch: (subject: string): string => `Fetch ${subject}`,
    weather: (subject: string): string => `Weather in ${subject}`,
    news: (subject: string): string => `News: ${subject}`,
    web: (subject: string): string => `Search the web: ${subject}`,
    notes: (subject: string): string => `Search notes: ${subject}`,
    answer: 'Write the answer',
    answerPrompt: 'Write the answer from the results given.',
    here: 'your city',
    headlines: 'headlines',
  },
  zh: {
    label: '由关键词规则生成',
    fetch: (subject: string): string => `获取 ${subject}`,
    weather: (subject: string): string => `${subject}的天气`,
    news: (subject: string): string => `新闻：${subject}`,
    web: (subject: string): string => `网上搜索：${subject}`,
    notes: (subject: string): string => `查知识库：${subject}`,
    answer: '写出回答',
    answerPrompt: '根据给出的结果写出回答。',
    here: '你所在的城市',
    headlines: '头条',
  },
} as const

export type PlanLabels = (typeof LABELS)[keyof typeof LABELS]

export function getLabels(prompt: string): PlanLabels {
  return /\p{Script=Han}/u.test(prompt) ? LABELS.zh : LABELS.en
}
