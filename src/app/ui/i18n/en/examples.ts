export default {
  'examples.overview': 'A race, a retry, a fallback and a failure',
  'examples.chain': 'A chain of four steps',
  'examples.parallel': 'In parallel, with a condition and a fallback',
  'examples.race': 'Three searches race',
  'examples.waves': 'Eager versus waves',
  'examples.branch': 'A branch and a soft dependency',
  'examples.approval': 'A list, then an approval',
  'examples.loop': 'A loop with an exit condition',
  'examples.replan': 'A graph that grows and replans',
  'examples.broken': 'A broken plan to debug',
} as const
