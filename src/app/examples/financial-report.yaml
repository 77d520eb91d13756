# Watch the trend wait for the slow filings, which it does not need: in waves, this takes 8 s.
# Change the schedule to eager and run it again. It takes 5.5 s.
name: A financial report
goal: Report on a company from its prices, its filings and the news.
input: { ticker: ACME }
settings:
  schedule: waves # or eager
nodes:
  - id: prices
    name: Get the prices
    tool: get_prices
    params: { ticker: '{{ $.input.ticker }}' }
    simulate: { latency: 800ms, output: [41, 44, 47] }
  - id: filings
    name: Get the filings
    tool: get_filings
    params: { ticker: '{{ $.input.ticker }}' }
    simulate: { latency: 3.5s, output: { revenue: 120, profit: 18 } }
  - id: news
    name: Get the news
    tool: get_news
    params: { topic: '{{ $.input.ticker }}' }
    simulate: { latency: 1.2s, output: { hits: [{ title: ACME opens a second factory }] } }
  - id: trend
    name: Analyse the trend
    type: think
    params: { prompt: 'Describe this trend: {{ $.prices }}' }
    simulate: { latency: 3s, output: The price is rising. }
  - id: ratios
    name: Work out the ratios
    tool: get_ratios
    params: { figures: '{{ $.filings }}' }
    simulate: { latency: 500ms, output: { margin: 15% } }
  - id: mood
    name: Judge the mood
    type: think
    params: { prompt: 'Is this good news? {{ $.news }}' }
    simulate: { latency: 2s, output: The news is good. }
  - id: report
    name: Write the report
    type: think
    params: { prompt: 'Report on: {{ $.trend }} {{ $.ratios }} {{ $.mood }}' }
    simulate: { latency: 1.5s, output: '{{ $.trend }} The margin is {{ $.ratios.margin }}. {{ $.mood }}' }
layout:
  prices: { x: 0, y: 0 }
  filings: { x: 0, y: 96 }
  news: { x: 0, y: 192 }
  trend: { x: 270, y: 0 }
  ratios: { x: 270, y: 96 }
  mood: { x: 270, y: 192 }
  report: { x: 540, y: 96 }
