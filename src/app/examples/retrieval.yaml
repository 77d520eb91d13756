# Watch the branch: the passages score only 0.4, so it takes "weak" and searches the web.
# The history fails, but the answer's edge from it is soft, so the answer is still written.
name: Retrieval with a quality check
goal: Answer from the knowledge base, or from the web if that has too little.
input: { question: Can I take a bicycle on the night train? }
nodes:
  - id: retrieve
    name: Retrieve passages
    tool: rag_search
    params: { query: '{{ $.input.question }}' }
    simulate: { latency: 1.3s, output: { score: 0.4, hits: [{ text: Night trains have sleeping cars. }] } }
  - id: quality
    name: Good enough?
    type: branch
    cases:
      - { name: good, when: $.retrieve.score >= 0.7 }
      - { name: weak }
  - id: quote
    name: Quote the passages
    type: think
    condition: $.quality == 'good'
    params: { prompt: 'Quote what answers "{{ $.input.question }}" in: {{ $.retrieve.hits }}' }
    simulate: { latency: 800ms, output: Bicycles go in the luggage car. }
  - id: web
    name: Search the web
    tool: search_web
    condition: $.quality == 'weak'
    params: { query: '{{ $.input.question }}' }
    simulate: { latency: 2s, output: { hits: [{ text: A bicycle needs a reservation. }] } }
  - id: history
    name: Find earlier answers
    tool: rag_search
    params: { query: 'Earlier answer: {{ $.input.question }}' }
    retry: { max_attempts: 1 }
    simulate:
      attempts: [{ latency: 2.4s, error: 503 Service Unavailable }]
  - id: answer
    name: Write the answer
    type: think
    depends_on: [quote, web]
    join: any
    soft_depends_on: [history]
    params: { prompt: '{{ $.input.question }}' }
    simulate: { latency: 1.6s, output: 'Yes, if you reserve a place for it.' }
layout:
  retrieve: { x: 0, y: 48 }
  quality: { x: 270, y: 48 }
  quote: { x: 540, y: 0 }
  web: { x: 540, y: 96 }
  history: { x: 540, y: 192 }
  answer: { x: 810, y: 96 }
