/**
 * The tools that one server offers, and what their calls work with.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import type { Tool as McpTool } from "@modelcontextprotocol/server";
import type { AnchorStore, Row } from "../hashline/mod.ts";
import { CodedError } from "../support/coded_error.ts";
import { messageOf } from "../support/message_of.ts";
import { spawnLocal } from "../support/spawn.ts";
import { readArguments } from "../tools/arguments/read_arguments.ts";
import { GIT_TOOLS, type GitContext, type GitTool, Repositories } from "../tools/git/mod.ts";
import {
  hashlineGuidance,
  HashlineServices,
  type HashlineTool,
  hashlineTools,
} from "../tools/hashline/mod.ts";
import { isPrinted } from "../tools/hashline/text.ts";
import { CallAligner } from "../tools/tables/call_aligner.ts";
import { GUIDANCE } from "../tools/tables/report.ts";
import { joinLines } from "../tools/text.ts";
import { Question } from "./approval.ts";
import { Boundary } from "./boundary.ts";
import type { Limit } from "./clients.ts";
import { type ConfinedFiles, confineFiles, confineRepository, confineSearches } from "./confine.ts";
import { describeTool } from "./describe_tool.ts";
import { fitResult } from "./fit_result.ts";
import type { Options } from "./options.ts";
import type { Settings } from "./settings.ts";

/** The share of a result that rows may take. The rest is for footers and notes. */
const ROWS_SHARE = 0.92;

/** Who makes a call. */
export interface Caller extends Pick<GitContext, "signal" | "approve"> {
  /** What the client passes on. */
  limit: Limit;
  /** Its name for the agent, if it tells sub-agents apart. */
  thread?: string;
}

/** A call that is ready to run. */
interface Call extends Caller {
  args: object;
  boundary: Boundary;
  files: ConfinedFiles;
  /** The bytes that its rows or lists may take. */
  resultBytes: number;
}

/** The text of a call, which says why if the call failed. */
export interface Result {
  text: string;
  isError: boolean;
}

/** Runs the tools. Their libraries are loaded by the first call, so that the server starts quickly. */
export class Toolbox {
  readonly #options: Options;
  readonly #settings: Settings;
  readonly #fileTools: HashlineTool[];
  readonly #gitTools: GitTool[];
  readonly #services: HashlineServices;
  readonly #repositories = new Repositories();
  readonly #running = new Set<Promise<unknown>>();
  /** Callers that the client does not name are one agent, which lasts as long as this process. */
  readonly #agents = new Map<string | undefined, { id: string }>();
  #store: Promise<AnchorStore> | undefined;

  constructor(options: Options, settings: Settings) {
    this.#options = options;
    this.#settings = settings;
    this.#services = new HashlineServices(() => settings.hashline);
    // Told that its caller may not edit, `lsp` is a reader.
    const isOffered = ({ name, writes }: HashlineTool | GitTool) =>
      !options.readOnly || !writes || name === "lsp";
    this.#fileTools = hashlineTools(settings.hashline).filter(isOffered);
    this.#gitTools = options.extras.includes("git") ? GIT_TOOLS.filter(isOffered) : [];
  }

  /** What the client adds to its system prompt. */
  get instructions(): string {
    const { folders: [root, ...others], readOnly } = this.#options;
    const { hashline, tables } = this.#settings;
    return joinLines(
      hashlineGuidance(hashline),
      readOnly ? "This server only reads." : tables.enabled && tables.prompt && GUIDANCE,
      `Paths start from ${root}${others.map((folder) => `; ${folder} is open too`).join("")}.`,
    );
  }

  get #tools(): (HashlineTool | GitTool)[] {
    return [...this.#fileTools, ...this.#gitTools];
  }

  list(): McpTool[] {
    return this.#tools.map((tool) => describeTool(tool, tool.writes && !this.#options.readOnly));
  }

  /** @throws {Question} If the user must be asked first. */
  async call(name: string, sent: unknown, caller: Caller): Promise<Result> {
    const limit = { ...caller.limit, bytes: this.#options.resultBytes ?? caller.limit.bytes };
    const running = this.#run(name, sent, { ...caller, limit });
    this.#running.add(running);
    try {
      return await running;
    } catch (error) {
      if (error instanceof Question) throw error;
      return { text: fitResult(describeFailure(error), limit), isError: true };
    } finally {
      this.#running.delete(running);
    }
  }

  /** Waits for the calls, so cancel them first. Then ends all programs and saves the state. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#running);
    await Promise.allSettled([this.#services.close(), this.#store?.then((it) => it.flush())]);
  }

  async #run(name: string, sent: unknown, caller: Caller): Promise<Result> {
    const isNamed = (tool: { name: string }) => tool.name === name;
    const fileTool = this.#fileTools.find(isNamed);
    if (fileTool) return this.#runFileTool(fileTool, await this.#prepare(fileTool, sent, caller));
    const gitTool = this.#gitTools.find(isNamed);
    if (gitTool) return this.#runGitTool(gitTool, await this.#prepare(gitTool, sent, caller));
    const names = this.#tools.map((tool) => tool.name).join(", ");
    throw new CodedError("E_BAD_REQUEST", `There is no tool ${name} here. Use one of: ${names}.`);
  }

  /** Reads a call's arguments, and sets how far it may reach and how much it may show. */
  async #prepare(tool: HashlineTool | GitTool, sent: unknown, caller: Caller): Promise<Call> {
    const args = readArguments(tool, sent);
    const resultBytes = Math.floor(caller.limit.bytes * ROWS_SHARE);
    return { ...caller, ...await this.#confine(), args, resultBytes };
  }

  async #runFileTool(tool: HashlineTool, call: Call): Promise<Result> {
    const { args, boundary, files, resultBytes, thread, signal, limit } = call;
    const { folders: [root], readOnly } = this.#options;
    const agent = this.#agents.get(thread) ?? { id: thread ? `thread ${thread}` : randomUUID() };
    this.#agents.set(thread, agent);
    const aligner = new CallAligner(tool.name, this.#settings.tables);
    const shown: [path: string, rows: Row[]][] = [];
    const context = await this.#services.open({
      caller: agent,
      mayEdit: !readOnly,
      // A language server's project may begin above the folders. Its edits go through `files`.
      confinement: { spawn: spawnLocal },
      workspace: {
        root,
        store: await this.#openStore(),
        agent,
        resultBytes,
        pageLines: limit.lines && Math.floor(limit.lines * ROWS_SHARE),
        label: tool.name,
        files,
        observations: files,
        spawn: confineSearches(boundary),
        signal,
        transform: aligner.transform,
        onShown: (path, rows) => shown.push([path, rows]),
      },
    });

    let whole: string;
    let result: Result;
    try {
      const value = await tool.run(args, context);
      const text = tool.format(value, args, context.settings);
      const hasRoom = Buffer.byteLength(text) < limit.bytes / 2;
      const notes = joinLines(
        await aligner.finish(files, { folder: root, spawn: spawnLocal, signal }),
        // The call itself has succeeded, and must not be reported as failed.
        hasRoom && this.#services.awaitsErrors(agent) &&
          await this.#services.lateErrors(context).catch(() => ""),
      );
      const warnings = tool.warnings?.(value, context.settings);
      whole = joinLines(text, notes);
      result = { text: fitResult(text, limit, notes, warnings), isError: false };
    } catch (error) {
      whole = describeFailure(error);
      result = { text: fitResult(whole, limit), isError: true };
    }

    // Rows that were cut, or whose call was cancelled, never reach the model.
    const delivered = signal.aborted ? "" : result.text;
    for (const [path, rows] of delivered === whole ? [] : shown) {
      const unseen = rows.filter((row) => !isPrinted(row, `\n${delivered}\n`, context.settings));
      await context.workspace.retract(path, unseen).catch(() => {});
    }
    return result;
  }

  async #runGitTool(tool: GitTool, call: Call): Promise<Result> {
    const { args, boundary, files, resultBytes, signal, approve, limit } = call;
    const settings = this.#settings.git;
    const options = { ...settings, resultBytes, signal };
    const open = async (folder: string) => {
      const { path } = await files.resolve(folder);
      return confineRepository(await this.#repositories.open(path, options), boundary);
    };
    const value = await tool.run(args, { settings, signal, approve, open });
    const text = tool.format(value, args, settings);
    return { text: fitResult(text, limit, "", tool.warnings?.(value, settings)), isError: false };
  }

  async #confine(): Promise<{ boundary: Boundary; files: ConfinedFiles }> {
    const { folders, stateFolder, config } = this.#options;
    const { localFiles } = await import("../hashline/mod.ts");
    const local = localFiles(folders[0]);
    const own = await Promise.all([stateFolder, config.path].map(async (path) => {
      return [path, (await local.resolve(path).catch(() => ({ path }))).path];
    }));
    const boundary = new Boundary(folders, own.flat());
    return { boundary, files: confineFiles(local, boundary) };
  }

  #openStore(): Promise<AnchorStore> {
    const { folders: [name], stateFolder: directory } = this.#options;
    const { anchors } = this.#settings.hashline;
    return this.#store ??= import("../hashline/mod.ts")
      .then(({ openLastingStore }) => openLastingStore({ directory, name, anchors }))
      .catch((cause) => {
        this.#store = undefined;
        const message = `Cannot keep anchors in ${directory}: ${messageOf(cause)}. ` +
          "Ask the user to make that folder writable.";
        throw new CodedError("E_STATE", message, { cause });
      });
  }
}

/** As DSH words it. Not every client tells its model that a call failed. */
function describeFailure(error: unknown): string {
  return `Error: ${error instanceof CodedError ? `[${error.code}] ` : ""}${messageOf(error)}`;
}
