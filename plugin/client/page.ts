import { type Context, createContext, useContext } from "react";
import type { Translate } from "./messages.ts";

/** What the parts of a card need from the page around it. */
export interface Page {
  t: Translate;
  /** Opens a file as the host does. A relative path starts at the session's folder. */
  openFile(path: string, line?: number): void;
  /** A path as it is shown: from the session's folder, or from `~`. */
  shorten(path: string): string;
}

/** Provided around every card. */
export const PageContext: Context<Page> = createContext(undefined as never as Page);

/** The page around the current card. */
export function usePage(): Page {
  return useContext(PageContext);
}
