/** Returns a Vite plugin that sets the package.json `condition` in the built page, but not in its workers. */
export function createMainThreadCondition(condition) {
  return {
    name: 'main-thread-condition',
    apply: 'build',
    // Workers use the top-level `resolve`, into which Vite has copied the client's conditions before this hook runs.
    configResolved({ environments: { client } }) {
      client.resolve = { ...client.resolve, conditions: [condition, ...client.resolve.conditions] }
    },
  }
}
