/**
 * The pieces that cards are made of.
 *
 * @module
 */
import { type ReactNode, useState } from "react";
import { Code, IsFarDown } from "../code/code.tsx";
import { copyText } from "../code/copy_text.ts";
import type { Line } from "../code/line.ts";
import { writeClipboard } from "../host/primitives.ts";
import { usePage } from "../page.ts";
import type { Counts } from "./view.ts";

/** Files that can be in sight when a card opens. */
const FILES_IN_SIGHT = 6;

/** A path that opens its file. Where room is short, the folder gives way before the name. */
export function FileLink(
  { path, line, label }: { path: string; line?: number; label?: string },
): ReactNode {
  const { openFile, shorten } = usePage();
  const shown = label ?? shorten(path);
  const nameStart = shown.search(/[^/\\]*.$/s);
  return (
    <button
      type="button"
      className="ht-path"
      title={path}
      aria-label={shown}
      onClick={(event) => {
        event.stopPropagation();
        openFile(path, line);
      }}
      // The summary row around it would take these keys for its own.
      onKeyDown={(event) => /^(Enter| )$/.test(event.key) && event.stopPropagation()}
    >
      {nameStart > 0 && <span className="ht-folder">{shown.slice(0, nameStart)}</span>}
      <span className="ht-name">{shown.slice(nameStart)}</span>
    </button>
  );
}

/** Lines added and removed. */
export function LineCounts({ added, removed }: Counts): ReactNode {
  return (added! > 0 || removed! > 0) && (
    <span className="ht-counts">
      {added! > 0 && <span data-tone="good">{`+${added}`}</span>}
      {removed! > 0 && <span data-tone="bad">{`−${removed}`}</span>}
    </span>
  );
}

/** What a button copies, and whether that is less than it seems. */
interface Copy {
  text: string;
  isPartial: boolean;
}

/** A part of a card, whose heading stays in sight while it scrolls. */
export function Section(
  { title, copy, children }: { title: ReactNode; copy?: Copy; children?: ReactNode },
): ReactNode {
  return (
    <section>
      <div className="ht-heading">{title}{copy && <CopyButton {...copy} />}</div>
      {children}
    </section>
  );
}

function CopyButton({ text, isPartial }: Copy) {
  const { t } = usePage();
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    setCopied(await writeClipboard(text));
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <button type="button" className="ht-copy" aria-live="polite" onClick={copy}>
      {t(isCopied ? "copyDone" : isPartial ? "copyExcerpt" : "copy")}
    </button>
  );
}

/** One file of a card. */
export interface ShownFile {
  path: string;
  lines: Line[];
  /** Whether the file was deleted, so that there is nothing to open. */
  isGone?: boolean;
  /** Whether lines are missing from the end. */
  isPartial?: boolean;
  counts?: Counts;
  /** Said quietly beside the path. Empty ones are dropped. */
  remarks?: unknown[];
}

/** Each file's code under its path. Copying gives the text as it now is, without the gutter. */
export function Files({ files }: { files: ShownFile[] }): ReactNode {
  const { t } = usePage();
  return files.map(({ path, lines, isGone, isPartial, counts, remarks = [] }, index) => {
    const copy = copyText(lines, t);
    const current = lines.filter(({ kind }) => kind !== "removed" && kind !== "gap");
    const first = lines.find(({ kind, marks }) => kind === "added" || marks) ?? current[0];
    return (
      <Section
        key={index}
        copy={current.length ? { ...copy, isPartial: isPartial || copy.isPartial } : undefined}
        title={
          <>
            {isGone ? <s>{path}</s> : <FileLink path={path} line={first?.line} />}
            {counts && <LineCounts {...counts} />}
            <span className="ht-quiet">{joinFacts(remarks)}</span>
          </>
        }
      >
        <IsFarDown.Provider value={index >= FILES_IN_SIGHT}>
          {lines.length > 0 && <Code lines={lines} path={path} />}
        </IsFarDown.Provider>
      </Section>
    );
  });
}

/** The start of a list, and how long the whole is. */
export interface Items<Item> {
  items: Item[];
  total?: number;
}

/** A titled list, which says how many entries it lacks. An empty one draws nothing. */
export function List<Item>(
  { title, of: { items, total = items.length }, children }: {
    title: string;
    of: Items<Item>;
    children(item: Item): ReactNode;
  },
): ReactNode {
  const { t } = usePage();
  return total > 0 && (
    <Section
      title={
        <>
          {title}
          <span className="ht-quiet">{total > 1 && total}</span>
        </>
      }
    >
      <ul className="ht-list">
        {items.map((item, index) => <li key={index}>{children(item)}</li>)}
        {total > items.length && <li className="ht-quiet">{t("more", total - items.length)}</li>}
      </ul>
    </Section>
  );
}

/** Text exactly as it is. */
export function Text({ title, text }: { title: string; text: string }): ReactNode {
  return text && (
    <Section title={title}>
      <pre>{text}</pre>
    </Section>
  );
}

/** Joins the facts that are not empty. Throws on one that is not text. */
export function joinFacts(facts: unknown[], separator = " · "): string {
  const given = facts.filter(Boolean);
  if (given.some((fact) => typeof fact !== "string")) throw new TypeError("Malformed card data");
  return given.join(separator);
}
