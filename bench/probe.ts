/**
 * Calls tools inside a real DSH without the model, so that no time or memory goes to the session's
 * log and arguments of any size can be sent.
 *
 * @module
 */
import { type Agent, drive, type DriveOptions, type Host } from "../tests/driver/mod.ts";
import { timed } from "./measure.ts";
import type { Outcome } from "./probe_row.ts";

export type { Outcome };

const PROBE_ROW = `export * from "${new URL("./probe_row.ts", import.meta.url)}";`;

/** The way into one DSH. */
export interface Probe {
  /** Runs a tool as the first agent, through the host's whole pipeline. */
  call(name: string, args: object): Promise<Outcome>;
  /** As `call`, but a refusal throws. */
  succeed(name: string, args: object): Promise<Outcome>;
}

function connectProbe(host: Host): Probe {
  const port = /probe port (\d+)/.exec(host.output())?.[1];
  if (!port) throw new Error("The probe row has not started");
  const call: Probe["call"] = async (name, args) => {
    const body = JSON.stringify([name, args]);
    const response = await fetch(`http://127.0.0.1:${port}`, { method: "POST", body });
    if (!response.ok) throw new Error(await response.text());
    return await response.json();
  };
  return {
    call,
    async succeed(name, args) {
      const outcome = await call(name, args);
      if (outcome.isError) throw new Error(`${name} failed: ${outcome.text.slice(0, 600)}`);
      return outcome;
    },
  };
}

/** Boots a headless DSH with the probe. */
export function driveProbe<T>(
  options: DriveOptions,
  script: (probe: Probe, agent: Agent) => Promise<T>,
): Promise<T> {
  return drive(
    { timeoutMs: 600_000, ...options, extraPlugins: [PROBE_ROW, ...options.extraPlugins ?? []] },
    (agent) => script(connectProbe(agent), agent),
  );
}

/** A DSH and the way into it. */
export interface Side extends Probe, Pick<Agent, "workspace" | "pid"> {
  /** Makes a call as the model, timed from its reply to DSH's next request. */
  asModel(name: string, args: object): Promise<{ text: string; ms: number }>;
}

function toSide(probe: Probe, agent: Agent): Side {
  const { workspace, pid } = agent;
  return { ...probe, workspace, pid, asModel: (name, args) => timed(() => agent.call(name, args)) };
}

/** Boots one DSH with the plugin and one without, to be measured in turns. */
export function driveBoth<T>(
  options: DriveOptions,
  script: (ours: Side, builtIn: Side) => Promise<T>,
): Promise<T> {
  return driveProbe(
    options,
    (ours, ourAgent) =>
      driveProbe(
        { ...options, plugin: false },
        (builtIn, agent) => script(toSide(ours, ourAgent), toSide(builtIn, agent)),
      ),
  );
}
