/**
 * The other libraries that edit a file which has changed. oh-my-pi runs only on Bun.
 *
 * @module
 */

/** The path is not static, so that type checks need no peers. */
function importPeer(path: string) {
  return import(new URL(`./node_modules/${path}`, import.meta.url).href);
}

/** `@oh-my-pi/hashline`. */
export const ohMyPi = await importPeer("@oh-my-pi/hashline/src/index.ts");

/** `applyDiff`, without the rest of its package. */
export const applyDiff: (text: string, diff: string) => string =
  (await importPeer("@openai/agents-core/dist/utils/applyDiff.mjs")).applyDiff;
