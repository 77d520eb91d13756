# This plan has one mistake. Run it, select the skipped "Send it", and follow why back to the cause.
# Mend it, then fork from the failed node: the slow steps before it are not repeated.
name: Weekly report (broken)
goal: Send the team this week's figures.
nodes:
  - id: totals
    name: Add up the sales
    tool: query_sales
    params: { period: last week }
    simulate: { latency: 4.2s, output: { revenue: 1250, orders: 18 } }
  - id: tickets
    name: Fetch support tickets
    tool: fetch_tickets
    simulate: { latency: 2s, output: [Late delivery, Late delivery, Wrong size] }
  - id: changes
    name: Read the changes
    tool: git_log
    simulate: { latency: 1.4s, output: [Speed up the checkout, Fix a typo] }
  - id: themes
    name: Find the themes
    type: think
    params: { prompt: 'What do these have in common? {{ $.tickets }}' }
    simulate: { latency: 1.8s, output: Most complaints are about late delivery. }
  - id: highlights
    name: Pick the highlights
    type: think
    params: { prompt: 'Which of these matter to customers? {{ $.changes }}' }
    simulate: { latency: 2s, output: The checkout is faster. }
  - id: chart
    name: Draw the chart
    tool: draw_chart
    params: { value: '{{ $.totals.revenu }}' }
    simulate: { latency: 800ms, output: { image: revenue.png } }
  - id: report
    name: Write the report
    type: think
    params: { prompt: 'Write the weekly report around {{ $.chart.image }}. {{ $.themes }} {{ $.highlights }}' }
    simulate: { latency: 1.4s, output: 'Revenue is in {{ $.chart.image }}. {{ $.themes }} {{ $.highlights }}' }
  - id: send
    name: Send it
    tool: send_mail
    params: { to: team@example.com, text: '{{ $.report }}' }
    simulate: { latency: 600ms, output: sent }
layout:
  totals: { x: 0, y: 0 }
  tickets: { x: 0, y: 96 }
  changes: { x: 0, y: 192 }
  chart: { x: 270, y: 0 }
  themes: { x: 270, y: 96 }
  highlights: { x: 270, y: 192 }
  report: { x: 540, y: 96 }
  send: { x: 810, y: 96 }
