import type { PageMcpServer, ToolSettings } from '../services/workers/page-tools.ts'
import { PersistentStore } from './persistent-store.ts'

/** The service URLs of the built-in tools, and the MCP servers that the page connects to. */
export class ToolSettingsStore extends PersistentStore<ToolSettings> {
  constructor(signal: AbortSignal) {
    super('dagscope-tools', { services: {}, servers: [] }, signal)
  }

  setServiceUrl(name: string, url: string): void {
    this.setState({ services: { ...this.state.services, [name]: url } })
  }

  /** Adds `servers`. Each replaces an existing server with the same name. */
  addServers(servers: readonly PageMcpServer[]): void {
    const serversByName = new Map([...this.state.servers, ...servers].map((server) => [server.name, server]))
    this.setState({ servers: [...serversByName.values()] })
  }

  removeServer(name: string): void {
    this.setState({ servers: this.state.servers.filter((server) => server.name !== name) })
  }
}
