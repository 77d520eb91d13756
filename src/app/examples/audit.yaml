# Watch the graph change as it runs: the scan adds a node,
# and a missing config file gets the rest of the plan replaced.
name: An audit that replans
goal: Audit the service's dependencies and configuration.
nodes:
  - id: scan
    name: Scan dependencies
    tool: scan
    simulate:
      latency: 1s
      output: { outdated: [left-pad] }
      add_nodes:
        - id: advisories
          name: Look up advisories
          tool: search_web
          params: { query: '{{ $.scan.outdated[0] }} advisories' }
          before: [report]
          simulate: { latency: 2.5s, output: { hits: [] } }
  - id: read_config
    name: Read config.yaml
    tool: read_file
    on_failure: replan
    params: { path: config.yaml }
    simulate:
      attempts: [{ latency: 2s, error: 'No such file: config.yaml' }]
      replan:
        - {
            id: read_env,
            name: Read the environment,
            tool: read_env,
            simulate: { latency: 1.2s, output: { DEBUG: '1' } },
          }
        - id: report
          name: Write the report
          type: think
          depends_on: [advisories, read_env]
          params: { prompt: Write the audit. }
          simulate: { latency: 1.5s, output: One outdated package with no advisories. DEBUG is on in production. }
  - id: parse_config
    name: Parse the config
    tool: parse_yaml
    params: { text: '{{ $.read_config }}' }
  - id: report
    name: Write the report
    type: think
    depends_on: [scan, parse_config]
    params: { prompt: Write the audit. }
layout:
  scan: { x: 0, y: 0 }
  read_config: { x: 0, y: 200 }
  parse_config: { x: 280, y: 200 }
  report: { x: 600, y: 100 }
