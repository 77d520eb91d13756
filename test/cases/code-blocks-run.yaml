nodes:
  - id: pay
    tool: http
    params: { url: '{{ $.input.base }}/pay?ms=300', body: { amount: 5 } }
    timeout: 1s
    fallback: { tool: http, params: { url: '{{ $.input.base }}/pay-backup', body: { amount: 5 } } }
  - { id: fast, tool: http, params: { url: '{{ $.input.base }}/fast?ms=300' }, race_group: r }
  - { id: hedge, tool: http, params: { url: '{{ $.input.base }}/hedge' }, race_group: r, delay: 1s }
  - {
      id: crunch,
      type: code,
      delay: 200ms,
      timeout: 300ms,
      params: { source: 'const t = Date.now(); while (Date.now() - t < 1500); 1' },
    }
