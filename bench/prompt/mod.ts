/**
 * Counts the tokens that the plugin adds to every request: system prompt and tool schemas.
 *
 * @module
 */
import { drive, driveWeb, type Profile, type Turn } from "../../tests/driver/mod.ts";
import { printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";

const { o200k } = await loadTokenizers();

/** Each part's tokens. The prompt names DSH's port and folder, which differ from boot to boot. */
function count(turn: Pick<Turn, "system" | "request">, workspace: string): Map<string, number> {
  const system = turn.system().replaceAll(workspace, "/work").replace(
    /(?<=127\.0\.0\.1:)\d+/g,
    "1",
  );
  const tools = turn.request().tools ?? [];
  return new Map([
    ["Total", o200k(system) + o200k(JSON.stringify(tools))],
    ["System prompt", o200k(system)],
    ...tools.map((tool) => [tool.function.name, o200k(JSON.stringify(tool))] as const),
  ]);
}

function measure(profile: Profile, plugin: boolean): Promise<Map<string, number>> {
  if (profile === "headless") return drive({ plugin }, (agent) => count(agent, agent.workspace));
  return driveWeb({ plugin }, async (web) => count(await web.startSession(), web.workspace));
}

for (const profile of ["headless", "web"] as const) {
  const [builtIn, ours] = await Promise.all([measure(profile, false), measure(profile, true)]);
  const rows = [...new Set([...builtIn.keys(), ...ours.keys()])].map((part) => {
    const [without, withPlugin] = [builtIn.get(part) ?? 0, ours.get(part) ?? 0];
    return { Part: part, Without: without, With: withPlugin, Added: withPlugin - without };
  });
  printTable(`${profile}, in o200k tokens`, rows.filter(({ Added }) => Added !== 0));
}
