/**
 * Completes the host's list of the files that a turn changed.
 *
 * The host takes those from each call's arguments, which do not name what an undo, a structural
 * rewrite or a rename will touch. So the host's list is drawn once more, from the calls' results.
 * Later versions list the files of which the file service has told them, and need none of this.
 *
 * @module
 */
import type { ChangeResult } from "../../../tools/hashline/values.ts";
import { unpack } from "./card_data.ts";
import { type ClientContext, PACKAGE } from "./context.ts";

const SLOT = "conversation.chat.turnTail";
const HOST_LIST = "deliverables";

interface SessionEvent {
  type: string;
  seq: number;
  data: { turn: number; meta?: unknown };
}

/** The files that each result of a turn changed, by the result's place in the session. */
interface TurnState {
  turn: number;
  results: { seq: number; paths: string[] }[];
}

interface TurnTail {
  turn: { data: { get(key: string): unknown } };
}

interface Events {
  register(definition: object): void;
}

/** Lists the files that the writers' results name. */
export function listChangedFiles(ctx: ClientContext): void {
  // The host's list provides `chatFileMentions` once it has taken its place in the slot.
  ctx.inject<{ conversationEvents: Events }>(
    ["conversationEvents", "chatFileMentions"],
    (ctx) => redrawList(ctx, ctx.conversationEvents),
  );
  // The same service, from DSH 0.1.2 on.
  ctx.inject<{ uiConversation: { events: Events } }>(
    ["uiConversation", "chatFileMentions"],
    (ctx) => redrawList(ctx, ctx.uiConversation.events),
  );
}

function redrawList(ctx: ClientContext, events: Events): void {
  events.register({
    kind: PACKAGE,
    match({ type, data }: SessionEvent) {
      if (type === "turn/start") return { id: String(data.turn), role: "start" };
      const isChange = type === "tool/result" && pathsOf(data.meta);
      return isChange ? { id: String(data.turn), role: "update" } : null;
    },
    start: (_: unknown, { event }: { event: SessionEvent }): TurnState => ({
      turn: event.data.turn,
      results: [],
    }),
    update: ({ state }: { state: TurnState }, { event }: { event: SessionEvent }): TurnState => ({
      turn: state.turn,
      results: [...state.results, { seq: event.seq, paths: pathsOf(event.data.meta)! }],
    }),
    buildLocationData: ({ state }: { state?: TurnState }, scope: string) =>
      scope === "turn" && state
        ? { kind: scope, turn: state.turn, key: PACKAGE, value: state }
        : null,
  });
  ctx.slots.inject(SLOT, () => {
    const list = ctx.slots.entries(SLOT).find((entry) => entry.locale === HOST_LIST);
    if (!list?.select) return () => {};
    return ctx.slots.register({
      name: SLOT,
      priority: -1,
      locale: HOST_LIST,
      inject: list.inject,
      select: (tail: TurnTail) => list.select!(withResults(tail) as never),
    }, list.component);
  });
}

/** The files that a call wrote, if its data is that of one of our writers. */
function pathsOf(meta: unknown): string[] | undefined {
  // Most data is that of reads and searches, which need not be parsed for this.
  if (typeof meta === "string" && !meta.includes('"problems"')) return undefined;
  const { files, problems, dryRun }: Partial<ChangeResult> = Object(unpack(meta));
  if (!Array.isArray(files) || !problems) return undefined;
  return files.filter((file) => !dryRun && file?.diff && typeof file.path === "string")
    .map(({ path }) => path);
}

/** The turn as the host's list reads it, with our results in place of its guesses about them. */
function withResults(tail: TurnTail): TurnTail {
  const { data } = tail.turn;
  const { results = [] }: Partial<TurnState> = Object(data.get(PACKAGE));
  const listed: { produced?: { seq: number; path: string }[] } = Object(data.get(HOST_LIST));
  const ours = new Set(results.map(({ seq }) => seq));
  const produced = [
    ...listed.produced?.filter(({ seq }) => !ours.has(seq)) ?? [],
    ...results.flatMap(({ seq, paths }) => paths.map((path) => ({ seq, path }))),
  ].sort((a, b) => a.seq - b.seq);
  const get = (key: string) => key === HOST_LIST ? { ...listed, produced } : data.get(key);
  return { ...tail, turn: { ...tail.turn, data: { get } } };
}
