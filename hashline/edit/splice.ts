export type { Splice } from "../text/splice.ts";
