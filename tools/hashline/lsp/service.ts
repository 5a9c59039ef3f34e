import type {
  Confinement,
  LanguageServers,
  LspClient,
  LspSettings,
} from "../../../hashline/lsp/mod.ts";
import { LSP_REMEDIES } from "../remedies.ts";

/** One agent's way to the language servers, for one call. */
export interface LspCaller {
  /** The agent's client, loading the library if need be. */
  connect(): Promise<LspClient>;
  /** How to start servers; by default as the workspace starts programs. */
  confinement?: Confinement;
}

/** Keeps the language servers of one host. Nothing is loaded before the first request. */
export class LspService {
  readonly #settings: () => LspSettings;
  /** By agent. */
  readonly #clients = new WeakMap<object, LspClient>();
  #loaded: { servers: LanguageServers; createClient(): LspClient } | undefined;
  #isClosed = false;

  /** Creates a service that reads `settings` on each use. */
  constructor(settings: () => LspSettings) {
    this.#settings = settings;
  }

  /** An agent's client, loading the library if need be. */
  async connect(agent: object): Promise<LspClient> {
    const { LanguageServers, LspClient } = await import("../../../hashline/lsp/mod.ts");
    if (!this.#loaded) {
      const servers = new LanguageServers(this.#settings);
      this.#loaded = {
        servers,
        createClient: () => new LspClient(servers, { remedies: LSP_REMEDIES }),
      };
      if (this.#isClosed) await servers.close();
    }
    return this.clientOf(agent)!;
  }

  /** An agent's client, unless no agent has made a request yet. */
  clientOf(agent: object): LspClient | undefined {
    const client = this.#clients.get(agent) ?? this.#loaded?.createClient();
    if (client) this.#clients.set(agent, client);
    return client;
  }

  /** Stops the servers that the settings have switched off or replaced, by reading them anew. */
  onSettingsChange(): void {
    this.#loaded?.servers.settings();
  }

  /** Stops every server, for good. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#loaded?.servers.close();
  }
}
