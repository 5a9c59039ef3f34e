/**
 * Drives the real DSH, with the packed plugin installed, against a scripted model on loopback.
 * No API key is needed, and telemetry is off.
 *
 * @module
 */
export { freshCheckout, packedCheckout } from "./checkout.ts";
export type { Message, OfferedTool, Reply, RequestBody, SentCall } from "./conversation.ts";
export { type Agent, drive } from "./headless.ts";
export { isPinnedHost, useCurrentDefaults } from "./hosts.ts";
export type { DriveOptions, Host } from "./launch.ts";
export { isFailure, type ToolCall, toSentCall, type Turn } from "./model.ts";
export { dsh, installedCommand, lendProfile, packedPlugin, type Profile } from "./profile.ts";
export { driveWeb, type Web } from "./web.ts";
export { type Files, scratchFolder } from "./workspace.ts";

/** For `extraPlugins`: a user who allows everything that is asked. */
export const APPROVE_ALL =
  `export function apply(ctx) { ctx.on("approval/request", async () => "allowed-once", true); }`;
