import { truncateLine } from '../formats/shared/truncate-line.ts'
import type { Plan, PlanNode } from '../plan/schema.ts'
import { splitClauses, parseClause, stripPadding, type Clause } from './clauses.ts'
import {
  LOW_TEMPERATURE_PATTERN,
  THEN_CLAUSE_PATTERN,
  IF_PATTERN,
  NEGATION_PATTERN,
  ELSE_PATTERN,
  HIGH_TEMPERATURE_PATTERN,
} from './keywords.ts'
import { getLabels, type PlanLabels } from './labels.ts'

const MAX_NAME_LENGTH = 60
const DEFAULT_HOT_THRESHOLD_CELSIUS = 30
const DEFAULT_COLD_THRESHOLD_CELSIUS = 10

/**
 * Builds a plan from the English or Chinese keywords in `prompt`, as the fallback when no model provides one. The
 * plan's name is labeled accordingly.
 */
export function planByRules(prompt: string, isSingleCall = false): Plan {
  const goal = prompt.trim()
  const labels = getLabels(goal)
  // Escape `{{`, so that the user's text is not parsed for references.
  const text = goal.replace(/\{(?=\{)/g, '{ ')
  const builder = new RulePlanBuilder(labels)
  for (const clause of splitClauses(text)) builder.addClause(clause)
  const nodes = builder.buildNodes()
  return {
    version: 1,
    name: `${truncateName(goal)} (${labels.label})`,
    goal,
    nodes: isSingleCall ? [getFirstCall(nodes, text, labels)] : nodes,
  }
}

function getFirstCall(nodes: readonly PlanNode[], query: string, labels: PlanLabels): PlanNode {
  const {
    race_group: _raceGroup,
    accept: _accept,
    ...call
  }: PlanNode = nodes.find(({ tool, depends_on }) => tool && !depends_on) ?? {
    id: 'search',
    name: truncateName(labels.web(query)),
    tool: 'search_web',
    params: { query },
  }
  return call
}

class RulePlanBuilder {
  private readonly nodes: PlanNode[] = []
  /** Names of the results that no step has consumed yet. */
  private unusedResults: string[] = []
  /** Ids of the nodes that a condition may skip. */
  private readonly conditionalResults: string[] = []
  /** The condition for the next step. */
  private condition: string | undefined
  private elseCondition: string | undefined
  /** An "if" clause that no rule matches. It is prepended to the next clause, for the model to evaluate. */
  private conditionPrefix = ''
  private readonly counts = new Map<string, number>()

  constructor(private readonly labels: PlanLabels) {}

  addClause(text: string): void {
    if (ELSE_PATTERN.test(text) && this.elseCondition) {
      this.condition = this.elseCondition
      const remainingText = text.replace(ELSE_PATTERN, '')
      return remainingText ? this.addClause(remainingText) : undefined
    }
    if (IF_PATTERN.test(text)) return this.addIf(text)
    const clause = parseClause(text.replace(/^[就则]/, ''))
    if (this.condition || this.conditionPrefix) return this.addStep(clause.action ?? 'think', clause.text)
    if (clause.lookup) this.addLookups(clause)
    if (/\bcompare\b|比较|对比/i.test(text) || clause.lookup === 'compare') this.addStep('compare', text)
    else if (clause.action || !clause.lookup) this.addStep(clause.action ?? 'think', text)
  }

  private addIf(text: string): void {
    const [warm, cold] = [HIGH_TEMPERATURE_PATTERN.exec(text), LOW_TEMPERATURE_PATTERN.exec(text)]
    const action = THEN_CLAUSE_PATTERN.exec(text)?.[1]
    const test = text.slice(0, text.length - (action?.length ?? 0))
    const weatherNodes = this.nodes.filter((node) => node.tool === 'get_weather')
    const [weather, secondWeather] =
      weatherNodes.length > 1 ? weatherNodes.filter(({ params }) => test.includes(String(params!.city))) : weatherNodes
    if (weather && !secondWeather && (warm ?? cold) && !NEGATION_PATTERN.test(test)) {
      const formatComparison = (operator: string): string =>
        `$.${weather.id}.temp ${operator} ${Number(warm ? (warm[1] ?? DEFAULT_HOT_THRESHOLD_CELSIUS) : (cold![1] ?? DEFAULT_COLD_THRESHOLD_CELSIUS))}`
      this.condition = formatComparison(warm ? '>' : '<')
      this.elseCondition = formatComparison(warm ? '<=' : '>=')
      if (action) this.addStep(parseClause(stripPadding(action)).action ?? 'think', action)
    } else if (action) this.addStep('think', text)
    else this.conditionPrefix = `${text}, `
  }

  /** Adds the lookup nodes of a clause. They are independent, so they run in parallel. */
  private addLookups({ lookup, subjects, text }: Clause): void {
    const { labels } = this
    const getSubjects = (defaultSubject: string): string[] => (subjects.length ? subjects : [defaultSubject])
    const addCall = (baseId: string, name: string, tool: string, params: PlanNode['params']): void =>
      void this.unusedResults.push(this.addNode(baseId, name, { tool, params }))
    if (lookup === 'fetch')
      for (const url of subjects) addCall('fetch', labels.fetch(url.replace(/^\w+:\/\//, '')), 'fetch_page', { url })
    if (lookup === 'weather' || lookup === 'outing')
      for (const city of getSubjects(labels.here)) addCall('weather', labels.weather(city), 'get_weather', { city })
    if (lookup === 'news')
      for (const topic of getSubjects(labels.headlines)) addCall('news', labels.news(topic), 'get_news', { topic })
    if (lookup !== 'compare' && lookup !== 'search' && lookup !== 'outing') return
    if (subjects.length > 1) for (const query of subjects) addCall('search', labels.web(query), 'search_web', { query })
    else if (lookup !== 'compare' || this.unusedResults.length === 0) this.addSearchRace(subjects[0] ?? text)
  }

  private addSearchRace(query: string): void {
    const shared = { params: { query }, race_group: this.generateId('lookup') }
    this.addNode('web', this.labels.web(query), { tool: 'search_web', ...shared })
    this.addNode('notes', this.labels.notes(query), { tool: 'rag_search', ...shared })
    // Without `accept`, an empty knowledge base would always win the race.
    for (const member of this.nodes.slice(-2)) member.accept = `length($.${member.id}.hits) > 0`
    this.unusedResults.push(shared.race_group)
  }

  /** Adds a step that depends on all of `unusedResults`. */
  private addStep(baseId: string, clause: string, name: string = this.conditionPrefix + clause): void {
    const { condition, unusedResults } = this
    const content =
      unusedResults.length > 1
        ? Object.fromEntries(unusedResults.map((id) => [id, `{{ $.${id} }}`]))
        : `{{ $.${unusedResults[0]} }}`
    const work: Partial<PlanNode> =
      baseId === 'save' && unusedResults.length && !this.conditionPrefix
        ? { tool: 'save_document', params: { content } }
        : { type: 'think', params: { prompt: this.conditionPrefix + clause } }
    const id = this.addNode(baseId, name, {
      ...work,
      ...(unusedResults.length && { depends_on: [...unusedResults] }),
      ...(condition
        ? { condition }
        : this.conditionalResults.length && { soft_depends_on: this.conditionalResults.splice(0) }),
    })
    this.condition = undefined
    this.conditionPrefix = ''
    if (condition) this.conditionalResults.push(id)
    // The step after a save consumes the saved content, not the output of `save_document`.
    else if (!work.tool) this.unusedResults = [id]
  }

  buildNodes(): PlanNode[] {
    const last = this.nodes.at(-1)
    const hasFinalStep = last && !last.condition && (last.type === 'think' || last.tool === 'save_document')
    this.condition = undefined
    this.conditionPrefix = ''
    if (!hasFinalStep) this.addStep('answer', this.labels.answerPrompt, this.labels.answer)
    return this.nodes
  }

  private addNode(baseId: string, name: string, fields: Partial<PlanNode>): string {
    const id = this.generateId(baseId)
    this.nodes.push({ id, name: truncateName(name.replace(/^./, (first) => first.toUpperCase())), ...fields })
    return id
  }

  private generateId(baseId: string): string {
    const count = (this.counts.get(baseId) ?? 0) + 1
    this.counts.set(baseId, count)
    return count === 1 ? baseId : `${baseId}_${count}`
  }
}

export function truncateName(text: string): string {
  return truncateLine(text, MAX_NAME_LENGTH)
}
