import { readFileSync } from 'node:fs'

/** For each node, the indexes of its dependencies. */
export type Dependencies = number[][]

export const createRange = (size: number): number[] => Array.from({ length: size }, (_, index) => index)

/** Returns a Park-Miller generator with a fixed seed, which yields numbers in [0, 1). */
export function createSeededRandom(): () => number {
  let state = 20_240_229
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
}

export const SHAPES = {
  // A square grid of layers. Each node depends on two nodes of the previous layer.
  Layered(size) {
    const width = Math.round(Math.sqrt(size))
    const getParentIndex = (index: number, shift: number): number =>
      (Math.floor(index / width) - 1) * width + ((index + shift) % width)
    return createRange(size).map((index) => (index < width ? [] : [getParentIndex(index, 0), getParentIndex(index, 1)]))
  },
  Chain: (size) => createRange(size).map((index) => (index ? [index - 1] : [])),
  'Wide fan': (size) =>
    createRange(size).map((index) => (index === 0 ? [] : index < size - 1 ? [0] : createRange(size - 1).slice(1))),
  // Each node depends on up to four random earlier nodes.
  Random(size) {
    const random = createSeededRandom()
    const randomIntBelow = (limit: number): number => Math.floor(random() * limit)
    return createRange(size).map((index) => [
      ...new Set(createRange(index && randomIntBelow(5)).map(() => randomIntBelow(index))),
    ])
  },
} satisfies Record<string, (size: number) => Dependencies>

interface TaskGraph {
  tasks: { name: string }[]
  dependencies: { source: string; target: string }[]
}

/**
 * Returns DAGBench's GPT-2 prefill graph, or undefined if DAGSCOPE_CORPUS, the third-party data directory, is not set.
 */
function loadDagbenchGraph(): Dependencies | undefined {
  const corpus = process.env.DAGSCOPE_CORPUS
  if (!corpus) return undefined
  const file = readFileSync(`${corpus}/dagbench/gpt2-tensor-sh12-prefill.json`, 'utf8')
  const { tasks, dependencies }: TaskGraph = JSON.parse(file).task_graph
  const names = tasks.map(({ name }) => name)
  return names.map((name) =>
    dependencies.filter(({ target }) => target === name).map(({ source }) => names.indexOf(source)),
  )
}

/** Lazily yields every shape at each of `sizes`, and then the DAGBench graph. */
export function* generateGraphs(sizes: readonly number[]): Generator<[string, Dependencies]> {
  for (const [name, shape] of Object.entries(SHAPES)) for (const size of sizes) yield [name, shape(size)]
  const real = loadDagbenchGraph()
  if (real) yield ['DAGBench', real]
}
