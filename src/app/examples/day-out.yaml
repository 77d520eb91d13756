# Watch the notes win their race, the weather succeed on its third try, and the crowds fall back.
# The tickets fail, which skips the booking but not the answer.
name: A day out
goal: Is today good for visiting the Forbidden City?
input: { city: Beijing, sight: Forbidden City }
nodes:
  - id: web
    name: Search the web
    tool: search_web
    race_group: lookup
    params: { query: '{{ $.input.sight }} opening hours' }
    simulate: { latency: 3s, output: { hits: [{ text: '8:30 to 17:00' }] } }
  - id: notes
    name: Search my notes
    tool: rag_search
    race_group: lookup
    accept: length($.notes.hits) > 0
    params: { query: '{{ $.input.sight }} opening hours' }
    simulate: { latency: 1.2s, output: { hits: [{ text: '8:30 to 17:00' }] } }
  - id: crowds
    name: Check the crowds
    tool: get_crowds
    params: { sight: '{{ $.input.sight }}' }
    timeout: 2.2s
    fallback: { value: { level: unknown } }
    simulate: { latency: 30s }
  - id: weather
    name: Get the weather
    tool: get_weather
    params: { city: '{{ $.input.city }}' }
    retry: { max_attempts: 3, base_delay: 900ms, jitter: 0 }
    simulate:
      latency: 600ms
      output: { temp: 33, sky: clear }
      attempts:
        - { error: 503 Service Unavailable }
        - { error: 503 Service Unavailable }
  - id: tickets
    name: Find tickets
    tool: find_tickets
    params: { sight: '{{ $.input.sight }}' }
    simulate:
      attempts:
        - { latency: 3.3s, error: '403 Forbidden: key expired', permanent: true }
  - id: heat
    name: Advise on the heat
    type: think
    condition: $.weather.temp > 30
    params: { prompt: 'One tip for sightseeing at {{ $.weather.temp }} °C' }
    simulate: { latency: 1.2s, output: Go early and carry water. }
  - id: book
    name: Book a ticket
    tool: book_ticket
    params: { ticket: '{{ $.tickets.cheapest }}' }
  - id: remind
    name: Add to calendar
    tool: add_event
    depends_on: [book]
  - id: answer
    name: Write the answer
    type: think
    depends_on: [lookup, crowds]
    soft_depends_on: [heat, remind]
    params: { prompt: 'Is today good for visiting the {{ $.input.sight }}?' }
    simulate:
      latency: 1.8s
      output: Yes. It is open from {{ $.lookup.hits[0].text }}. {{ $.heat }} No ticket was booked, so buy one at the gate.
layout:
  web: { x: 0, y: 0 }
  notes: { x: 0, y: 84 }
  crowds: { x: 0, y: 184 }
  weather: { x: 0, y: 276 }
  tickets: { x: 0, y: 368 }
  heat: { x: 260, y: 276 }
  book: { x: 260, y: 368 }
  remind: { x: 520, y: 368 }
  answer: { x: 790, y: 184 }
