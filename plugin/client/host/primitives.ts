/**
 * The host's React primitives, under names that hold for every version.
 *
 * @module
 */
import type { ButtonHTMLAttributes, FC, ReactNode } from "react";

/** The web UI's module loader, which the bundle's wrapper receives. */
declare function require(name: string): Primitives;

interface Primitives {
  DisclosureRow: FC<{
    icon: ReactNode;
    title: string;
    open: boolean;
    expandable: boolean;
    expandOnRowClick: boolean;
    keepContentWhenOpen: boolean;
    onToggle(): void;
    rowClassName: string;
    collapsedContent: ReactNode;
    children: ReactNode;
  }>;
  StateDot: FC<{ state: "error" | "warning" }>;
  Button: FC<ButtonHTMLAttributes<HTMLButtonElement> & { variant: "outline"; size: "sm" }>;
  writeClipboard(text: string): Promise<boolean>;
  [icon: `Icon${string}`]: FC<{ size: number }> | undefined;
}

const host = require("@deepseek-ai/dsh-client-ui-primitives");

/** The row that the host's own calls are drawn with. */
export const DisclosureRow: Primitives["DisclosureRow"] = host.DisclosureRow;
/** The dot of a call that did not succeed. */
export const StateDot: Primitives["StateDot"] = host.StateDot;
/** A button. */
export const Button: Primitives["Button"] = host.Button;
/** Copies text, also on a page that is not served over HTTPS. */
export const writeClipboard: Primitives["writeClipboard"] = host.writeClipboard;

/** The host's icons that are in use. */
export type IconName = "Browse" | "Edit" | "Search" | "Code" | "Branch" | "Refresh" | "ChevronDown";

/** An icon. Its name ends in a size until DSH 0.1.7, and in a weight from then on. */
export function icon(name: IconName): FC<{ size: number }> {
  const prefix = `Icon${name}Outline` as const;
  return host[`${prefix}16`] ?? host[`${prefix}14`] ?? host[`${prefix}Regular`] ?? (() => null);
}
