/**
 * Tells a file's licence, encoding line and other directives from a declaration's own comment.
 *
 * @module
 */
import type { Lines } from "../../text/lines.ts";

const LICENCE = new RegExp(
  [
    /^[^\w\n]*(copyright|licen[cs]e)\b|copyright\s*(\(c\)|\d{4})|©|\(c\) *\d{4}|all rights reserved/,
    /SPDX-|licensed (under|to)\b|\b(MIT|BSD|ISC|GPL|Apache|Public)[- ](style )?licen[cs]e/,
    /[@\\](module|file|fileoverview|packageDocumentation)\b/,
  ].map(({ source }) => source).join("|"),
  "im",
);
const DIRECTIVE = new RegExp(
  [
    /^(#!|\/\/!|\/\*!|#:schema|\/\/go:build|\/\/\/ *<reference)|-\*-.*-\*-|\bvim?: *(set|\w+=)/,
    /^# *((en)?coding *[:=] *[\w.-]+\s*$|frozen_string_literal:|typed:|yaml-language-server:)/,
    /^\W*(@(ts-nocheck|ts-check|flow|jsx\w*|generated)\b|(eslint-disable|\w+-ignore-file)(?!-))/,
    /^# *((flake8|ruff): *noqa|mypy:|pyright:)|\bDO NOT EDIT\b/,
  ].map(({ source }) => source).join("|"),
);
/** A block comment, or a line comment with its marker. */
const COMMENT = /\/\*[^]*?(?:\*\/|(?![^]))|(?<marker>\/\/[/!]?|#|--).*/g;

/**
 * The first of the lines from `first` to `line` that belongs to the declaration on `line`.
 *
 * A directive takes only itself. A licence in line comments has no mark at its end, so it takes all
 * that follow with the same marker: in `// Copyright A`, `// Use freely.`, `/// Adds.`, the first two.
 */
export function pastFileHeader(lines: Lines, first: number, line: number): number {
  if (first >= line) return first;
  const start = lines.start(first);
  let own = first;
  let licenceMarker: string | undefined;
  for (const match of lines.text.slice(start, lines.start(line)).matchAll(COMMENT)) {
    const { 0: comment, index } = match;
    const { marker } = match.groups!;
    const isLicence = LICENCE.test(comment) || (marker !== undefined && marker === licenceMarker);
    licenceMarker = isLicence ? marker : undefined;
    if (isLicence || DIRECTIVE.test(comment)) {
      own = lines.lineAt(start + index + comment.length - 1) + 1;
    }
  }
  while (own < line && lines.at(own).trim() === "") own++;
  return own;
}
