# Watch the draft go round: it scores 3, then 6, then 9, which ends the loop.
name: Write until it is good
goal: Revise a release note until it scores 8 or more.
nodes:
  - id: changes
    name: Read the changes
    tool: git_log
    simulate: { latency: 600ms, output: Faster search; a fix for lost drafts }
  - id: polish
    name: Draft and score
    type: think
    repeat: { until: $.polish.score >= 8, max: 5 }
    params:
      prompt: 'Write a release note on: {{ $.changes }}. Improve on: {{ $.previous.text }}. Score it from 1 to 10.'
      schema:
        type: object
        required: [text, score]
        properties: { text: { type: string }, score: { type: number } }
    simulate:
      latency: 1.1s
      rounds:
        - { output: { text: We changed some things., score: 3 } }
        - { output: { text: Search got faster and a bug is fixed., score: 6 } }
        - { output: { text: 'Search is twice as fast, and drafts are never lost.', score: 9 } }
  - id: publish
    name: Publish it
    tool: publish
    params: { text: '{{ $.polish.text }}' }
    simulate: { latency: 700ms, output: 'Published: {{ $.polish.text }}' }
layout:
  changes: { x: 0, y: 0 }
  polish: { x: 270, y: 0 }
  publish: { x: 540, y: 0 }
