import type { Check, WorkspaceOptions } from "../../../hashline/mod.ts";
import type * as Library from "../../../hashline/syntax/mod.ts";
import type { SyntaxSettings } from "./settings.ts";

/** The syntax library, with the parsers that all calls share. */
export type LoadedSyntax = typeof Library & { syntax: Library.Syntax };

/** Keeps the parsers of one host. The library and its workers load on first use. */
export class SyntaxService {
  readonly #settings: () => SyntaxSettings;
  #loading: Promise<LoadedSyntax> | undefined;

  /** Creates a service that reads `settings` on each use. */
  constructor(settings: () => SyntaxSettings) {
    this.#settings = settings;
  }

  /** Loads the library, once. */
  load(): Promise<LoadedSyntax> {
    return this.#loading ??= import("../../../hashline/syntax/mod.ts").then((library) => {
      const languages = () => {
        const { astGrammars, astDisabledLanguages } = this.#settings();
        return { grammars: astGrammars, disabled: astDisabledLanguages };
      };
      return { ...library, syntax: new library.Syntax({ languages }) };
    });
  }

  /** What gives a workspace outlines and the syntax check; nothing while parsing is off. */
  hooks(): Pick<WorkspaceOptions, "outliner" | "stringFinder" | "checks"> {
    if (!this.#settings().ast) return {};
    const check: Check = async (...args) => {
      const { syntaxCheck, syntax } = await this.load();
      return await syntaxCheck(syntax)(...args);
    };
    return {
      outliner: async (document, signal) => {
        const { outliner, syntax } = await this.load();
        return await outliner(syntax)(document, signal);
      },
      stringFinder: async (document, signal) => {
        const { stringFinder, syntax } = await this.load();
        return await stringFinder(syntax)(document, signal);
      },
      checks: [Object.assign(check, { needsOnlyTexts: true })],
    };
  }

  /** Stops the workers if the new settings switch them off or change their grammars. */
  onSettingsChange({ ast, astGrammars }: SyntaxSettings, previous: SyntaxSettings): void {
    if (!ast || JSON.stringify(astGrammars) !== JSON.stringify(previous.astGrammars)) this.close();
  }

  /** Stops the workers. A later use starts them again. */
  async close(): Promise<void> {
    await this.#loading?.then(({ syntax }) => syntax.close()).catch(() => {});
  }
}
