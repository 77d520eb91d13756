# Watch the weather and the news start together. It rains, so only the umbrella's condition holds.
# The news is down: after two tries, its fallback looks for a saved copy.
name: A morning briefing
goal: Tell me what I need to know before I leave.
input: { city: Lisbon }
nodes:
  - id: weather
    name: Get the weather
    tool: get_weather
    params: { city: '{{ $.input.city }}' }
    simulate: { latency: 1.4s, output: { temp: 16, rain: 80 } }
  - id: news
    name: Get the news
    tool: get_news
    params: { topic: '{{ $.input.city }}' }
    retry: { max_attempts: 2, base_delay: 800ms, jitter: 0 }
    fallback:
      tool: rag_search
      params: { query: '{{ $.input.city }} news' }
      simulate: { latency: 700ms, output: { hits: [{ title: Tram 28 is back in service }] } }
    simulate:
      latency: 1s
      attempts:
        - { error: 502 Bad Gateway }
        - { error: 502 Bad Gateway }
  - id: umbrella
    name: Advise on the rain
    type: think
    condition: $.weather.rain > 50
    params: { prompt: 'One tip for a {{ $.weather.rain }}% chance of rain' }
    simulate: { latency: 1.2s, output: Take an umbrella. }
  - id: sunscreen
    name: Advise on the sun
    type: think
    condition: $.weather.temp > 28
    params: { prompt: 'One tip for {{ $.weather.temp }} °C' }
    simulate: { latency: 1.2s, output: Wear a hat. }
  - id: briefing
    name: Write the briefing
    type: think
    depends_on: [news]
    soft_depends_on: [umbrella, sunscreen]
    params: { prompt: Write a briefing of two sentences. }
    simulate: { latency: 1.5s, output: '{{ $.umbrella }} In the news: {{ $.news.hits[0].title }}.' }
layout:
  weather: { x: 0, y: 48 }
  umbrella: { x: 270, y: 0 }
  sunscreen: { x: 270, y: 96 }
  news: { x: 0, y: 192 }
  briefing: { x: 540, y: 192 }
