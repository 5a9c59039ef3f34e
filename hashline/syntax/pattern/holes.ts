/** A metavariable, as written in a pattern or a rewrite. */
export interface Hole {
  /** Its name; empty if it captures nothing (`$_`, `$$$`). */
  readonly name: string;
  /** 1 stands for a named node, 2 for any node, 3 for any run of nodes. */
  readonly dollars: number;
  readonly from: number;
  readonly to: number;
}

const HOLE = /(?<![\w$])(?:(\${1,3})([A-Z_][A-Z\d_]*)|\${3})(?![\w$])/g;

/** These look like `$_`, but PHP code is full of them and nobody means them as wildcards. */
const SUPERGLOBAL = /^\$(_(GET|POST|SERVER|FILES|COOKIE|SESSION|REQUEST|ENV)|GLOBALS)$/;

/** Finds the metavariables in a pattern. */
export function findHoles(pattern: string): Hole[] {
  return [...pattern.matchAll(HOLE)]
    .filter(([written]) => !SUPERGLOBAL.test(written))
    .map(({ 0: written, 1: dollars = "$$$", 2: name = "", index }) => ({
      name: name.startsWith("_") ? "" : name,
      dollars: dollars.length,
      from: index,
      to: index + written.length,
    }));
}

/** The words that every match of `pattern` contains in any language, longest first. */
export function requiredWords(pattern: string): string[] {
  const words = new Set(
    pattern.replace(HOLE, (hole) => SUPERGLOBAL.test(hole) ? hole : " ")
      .match(/[\p{L}\p{N}_]+/gu),
  );
  return [...words].sort((a, b) => b.length - a.length);
}
