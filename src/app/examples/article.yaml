# Watch each step hand its output to the next. No node lists a dependency:
# a reference such as {{ $.research.hits }} is the edge.
name: Research, write, review, save
goal: Write a short article and save it.
input: { topic: honeybees }
nodes:
  - id: research
    name: Research the topic
    tool: search_web
    params: { query: '{{ $.input.topic }}' }
    simulate:
      latency: 1.4s
      output: { hits: [{ title: Waggle dance, text: Bees dance to show where food is. }] }
  - id: write
    name: Write a draft
    type: think
    params: { prompt: 'Write a short article from: {{ $.research.hits }}' }
    simulate: { latency: 2s, output: Bees do a dance. It is about food. }
  - id: review
    name: Review and correct
    type: think
    params: { prompt: 'Make this clearer: {{ $.write }}' }
    simulate: { latency: 1.5s, output: A honeybee dances to tell the hive where food is. }
  - id: save
    name: Save the article
    tool: save_document
    params: { title: '{{ $.input.topic }}', content: '{{ $.review }}' }
    simulate: { latency: 600ms, output: { title: '{{ $.input.topic }}' } }
layout:
  research: { x: 0, y: 0 }
  write: { x: 270, y: 0 }
  review: { x: 540, y: 0 }
  save: { x: 810, y: 0 }
