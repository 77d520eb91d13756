export default {
  'palette.findNode': 'Find a node',
  'palette.commands': 'Commands',
  'palette.search': 'Search the palette',
  'palette.goTo': 'Go to',
  'palette.actions': 'Actions',
  'palette.http': 'HTTP request',
  'palette.httpHint': 'Calls a URL',
  'palette.forEach': 'For each',
  'palette.forEachHint': 'One call for each item of a list',
} as const
