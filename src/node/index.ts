// The `dagscope/node` entry point: the library exports that require Node.js.
export { folderKnowledge } from './store/knowledge-directory.ts'
export { connectMcp, type McpOptions } from './mcp/connect.ts'
export type { McpConnection, McpServerStatus } from '../tools/mcp/connection.ts'
