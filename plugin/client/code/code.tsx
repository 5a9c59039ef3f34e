/**
 * Draws lines of code. All of them reach the page, so that they can be found, selected and read
 * aloud, but only those near the window are laid out and coloured.
 *
 * @module
 */
import {
  createContext,
  type CSSProperties,
  Fragment,
  memo,
  type ReactNode,
  startTransition,
  useContext,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { usePage } from "../page.ts";
import type { Line } from "./line.ts";
import { painter, type Span } from "./paint.ts";

/** Lines that are drawn together. One chunk fills a card. */
const CHUNK = 40;

/** Whether code starts out of sight, as that of a card's later files does. */
export const IsFarDown: React.Context<boolean> = createContext(false);

/** Lines of the file at `path`, with a gutter that no selection takes in. */
export function Code({ lines, path }: { lines: readonly Line[]; path: string }): ReactNode {
  const paint = useMemo(() => painter(lines, path), [lines, path]);
  // The first chunk is on screen before React starts on the others.
  const [isWhole, setWhole] = useState(lines.length <= CHUNK);
  useEffect(() => {
    if (!isWhole) requestAnimationFrame(() => setTimeout(startTransition, 0, () => setWhole(true)));
  }, [isWhole]);
  const count = isWhole ? Math.ceil(lines.length / CHUNK) : 1;
  const width = (key: "anchor" | "oldLine" | "line") =>
    lines.reduce((most, line) => Math.max(most, String(line[key] ?? "").length), 0);
  const isDiff = lines.some(({ kind }) => kind === "added" || kind === "removed");
  const first = width(isDiff ? "oldLine" : "anchor");
  // Three digits at least, so that the files of one card line up.
  const style = {
    "--first": first && Math.max(first, 3) + 1,
    "--second": Math.max(width("line"), 3),
  };
  return (
    <div className="ht-code" data-diff={isDiff || undefined} style={style as CSSProperties}>
      {Array.from(
        { length: count },
        (_, index) => <Chunk key={index} lines={lines} start={index * CHUNK} paint={paint} />,
      )}
    </div>
  );
}

const Chunk = memo(function Chunk(
  { lines, start, paint }: { lines: readonly Line[]; start: number; paint(index: number): Span[] },
) {
  const { t } = usePage();
  const element = useRef<HTMLDivElement>(null);
  const startsFar = useContext(IsFarDown) || start > 0;
  const [isNear, setNear] = useState(!startsFar);
  useEffect(() => {
    if (isNear) return;
    const observer = new IntersectionObserver(
      (entries) => setNear(entries.some((entry) => entry.isIntersecting)),
      { root: element.current!.closest(".ht-scroll"), rootMargin: "100%" },
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [isNear]);
  const own = lines.slice(start, start + CHUNK);
  return (
    <div
      ref={element}
      className={startsFar ? "ht-far" : undefined}
      style={{ "--lines": own.length } as CSSProperties}
    >
      {own.map(
        (
          { kind, anchor, oldLine, line, text, through, clipped, changesOn, ending, place, note },
          index,
        ) => {
          if (kind === "gap") return <div key={index} className="ht-gap">{text}</div>;
          const Text = kind === "added" ? "ins" : kind === "removed" ? "del" : "code";
          return (
            <div key={index} className="ht-line" data-kind={kind}>
              <span className="ht-gutter" aria-hidden>{oldLine ?? anchor}</span>
              <span className="ht-gutter">{line}</span>
              <Text>
                {text === "" ? <br /> : isNear ? drawSpans(paint(start + index)) : text}
                {through! > line! && <small>{t("through", through!)}</small>}
                {clipped! > 0 && (
                  <small>{clipped === Infinity ? t("cutLine") : t("clipped", clipped!)}</small>
                )}
                {changesOn && <small>{t("changesOn")}</small>}
                {ending && <small>{ending === "none" ? t("noNewline") : ending}</small>}
                {place && <small>{t("within", place)}</small>}
              </Text>
              {note && <span className="ht-note" role="note">{note}</span>}
            </div>
          );
        },
      )}
    </div>
  );
});

function drawSpans(spans: Span[]): ReactNode {
  return spans.map(({ tokens, isMarked }, index) => {
    const Wrapper = isMarked ? "mark" : Fragment;
    return (
      <Wrapper key={index}>
        {tokens.map(({ text, colour }, at) => (
          <span key={at} style={{ color: colour && `var(--shiki-token-${colour})` }}>
            {text}
          </span>
        ))}
      </Wrapper>
    );
  });
}
