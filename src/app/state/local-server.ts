import type { Connection } from '../../models/settings.ts'
import type { RedactedAccess } from '../../project/redacted-access.ts'
import { fetchFromServer } from '../../runtime/remote/local-server.ts'
import type { ServerConnection } from '../../tools/remote/remote-tools.ts'
import { Store } from './store.ts'

interface LocalServerState {
  /** Undefined on a static host. */
  connection: ServerConnection | undefined
  /** The server's model connections, without their API keys. */
  models: Record<string, Connection>
  /** Whether the server's default model is selected. True until the user selects another provider in this tab. */
  usesDefaultModel: boolean
}

export const EMPTY_SERVER_ACCESS: RedactedAccess = { allowHosts: [], secrets: {} }

/** The server of `dagscope open`. */
export class LocalServer extends Store<LocalServerState> {
  constructor() {
    super({ connection: undefined, models: {}, usesDefaultModel: false })
  }

  setConnection(connection: ServerConnection): void {
    const isNewToken = connection.token !== this.state.connection?.token
    this.setState({ connection })
    // Errors are ignored, because startup has already reported an unreachable server.
    if (isNewToken) this.loadModels(connection).catch(() => {})
  }

  setUsesDefaultModel(usesDefaultModel: boolean): void {
    this.setState({ usesDefaultModel })
  }

  /** Fetches the server's access settings. Returns empty ones if it is unreachable: each later request reports that. */
  async fetchAccess(): Promise<RedactedAccess> {
    const { connection } = this.state
    if (!connection) return EMPTY_SERVER_ACCESS
    return fetchFromServer(connection, 'web')
      .then((response) => response.json() as Promise<RedactedAccess>)
      .catch(() => EMPTY_SERVER_ACCESS)
  }

  private async loadModels(connection: ServerConnection): Promise<void> {
    const models = (await (await fetchFromServer(connection, 'models')).json()) as Record<string, Connection>
    this.setState({ models, usesDefaultModel: 'default' in models })
  }
}
