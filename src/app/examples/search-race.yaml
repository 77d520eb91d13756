# Watch three searches race. The notes are first but empty, so "accept" turns them down.
# The web wins, and the slow news search is cancelled.
name: A search race
goal: Answer from whichever source finds something first.
input: { question: How do I rotate an API key? }
nodes:
  - id: query
    name: Write the query
    type: think
    params: { prompt: 'Search words for: {{ $.input.question }}' }
    simulate: { latency: 900ms, output: rotate API key }
  - id: notes
    name: Search my notes
    tool: rag_search
    race_group: search
    accept: length($.notes.hits) > 0
    retry: { max_attempts: 1 }
    params: { query: '{{ $.query }}' }
    simulate: { latency: 700ms, output: { hits: [] } }
  - id: web
    name: Search the web
    tool: search_web
    race_group: search
    accept: length($.web.hits) > 0
    params: { query: '{{ $.query }}' }
    simulate: { latency: 2.2s, output: { hits: [{ text: 'Make a new key, deploy it, then revoke the old one.' }] } }
  - id: news
    name: Search the news
    tool: get_news
    race_group: search
    accept: length($.news.hits) > 0
    params: { topic: '{{ $.query }}' }
    simulate: { latency: 6s, output: { hits: [{ text: A leaked key was not rotated. }] } }
  - id: answer
    name: Write the answer
    type: think
    params: { prompt: 'Answer "{{ $.input.question }}" from: {{ $.search.hits }}' }
    simulate: { latency: 1.5s, output: '{{ $.search.hits[0].text }}' }
layout:
  query: { x: 0, y: 108 }
  notes: { x: 270, y: 24 }
  web: { x: 270, y: 108 }
  news: { x: 270, y: 192 }
  answer: { x: 540, y: 108 }
