/**
 * React's JSX runtime, with every unseen character shown by its code. The build sends all of our
 * markup through here, so that no card or panel can forget to.
 *
 * @module
 */
import type { ElementType, Key, ReactElement } from "react";
import { Fragment, jsx as createElement } from "react/jsx-runtime";
import { reveal, splitAtUnseen } from "../../support/reveal.ts";

export { Fragment, jsx as jsxs };

/** The tags and classes that draw a line break as one. Elsewhere it would pass for a space. */
const KEEPS_LINE_BREAKS = /^(pre|dd|p) |\bht-(below|note)\b/;

/** Makes an element. A component's texts are revealed later, by the tags that it puts them in. */
export function jsx(type: ElementType, props: Record<string, unknown>, key?: Key): ReactElement {
  if (typeof type !== "string" && type !== Fragment) return createElement(type, props, key);
  const keepsLineBreaks = KEEPS_LINE_BREAKS.test(`${String(type)} ${props.className}`);
  return createElement(type, {
    ...props,
    ...typeof props.title === "string" && { title: reveal(props.title) },
    children: revealChildren(props.children, keepsLineBreaks),
  }, key);
}

/** The character itself stays in the page, so that a selection copies the true text. */
function revealChildren(children: unknown, keepsLineBreaks: boolean): unknown {
  if (Array.isArray(children)) return children.map((each) => revealChildren(each, keepsLineBreaks));
  if (typeof children !== "string") return children;
  const parts = splitAtUnseen(children, { keepsLineBreaks });
  if (parts.length === 1) return children;
  return parts.map((part, index) =>
    index % 2 === 0 ? part : createElement("bdi", {
      "className": "ht-unseen",
      "data-code": reveal(part),
      "children": createElement("span", { children: part }),
    }, index)
  );
}
