/**
 * C and C++, in which a macro from another file can stand for any tokens, so that a grammar's
 * errors prove nothing. What is reported is what no macro would explain: brackets that do not pair
 * up, an operator without its operand, and a plain statement without its semicolon.
 *
 * @module
 */
import { chooseBranches } from "./conditionals.ts";
import { errorAt, type ErrorSpan, type Suspect } from "./reader.ts";

const COMMENT = /\/\/(?:\\\r?\n|.)*|\/\*[^]*?(?:\*\/|$(?![^]))/;
const LITERAL =
  /R"([^\s()\\]{0,16})\([^]*?(?:\)\1"|$(?![^]))|"(?:\\\r\n|\\[^]|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,12}'/;
/** A number may hold `'`, and the name of a header `//`. */
const OTHER = /\b\d[\w']*|#[ \t]*include[ \t]*<[^>\n]{0,300}>/;
const TOKEN = new RegExp(`${COMMENT.source}|${LITERAL.source}|${OTHER.source}`, "g");

/** What stands for a string that its line does not close. */
const OPEN_STRING = "\x01";
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

/** A name in capitals, or one of those that are kept for the compiler. */
const MACRO_NAME = /^(?!NULL$)(?:[A-Z][A-Z\d_]+$|_[A-Z_])|_[A-Z][A-Z\d]+$/;

/** `*`, `&` and `>` are left out, as they can end a type. */
const LONE_OPERATOR = /(?:[\w)\]"]|\+\+|--) (?:[-+*/%|&=!<]?=|[-+/%|]|\|\|) ?([;)])/;
const STATEMENT =
  /^(?:(?:return|break|continue|goto|throw)\b|[^(=]* [-+*/|&]?= |[^(]*(?:\+\+|--)$|([\w.:>-]+)\(.*\)$)/;

/** The errors that no macro could explain. */
export function confirm({ text, errors }: Suspect): ErrorSpan[] {
  const code = text.replace(TOKEN, simplify);
  const [first, other] = (["first", "else"] as const).map((choice) => chooseBranches(code, choice));
  const unpaired = first.unpaired[0] ?? findUnpaired(first.text);
  if (unpaired) return [unpaired];

  const [lines, otherLines] = [first, other].map((variant) => variant.text.split("\n"));
  // Branches are not always chosen alike, so only a fault in an `#else` itself counts.
  const inElse = findUnpaired(other.text);
  if (inElse && lines[inElse.line - 1] === "") return [inElse];

  const isFlagged = new Uint8Array(lines.length + 2);
  let filled = 0;
  for (const { line, endLine } of errors) {
    isFlagged.fill(1, Math.max(line - 1, filled), endLine + 2);
    filled = Math.max(filled, endLine + 2);
  }
  const both = lines.map((line, at) => (line || otherLines[at]).replace(/\\$/, "").trimEnd());
  return findUnfinished(both).filter(({ line }) => isFlagged[line]);
}

/** Drops a comment, and makes a literal as short as can be. Line breaks stay, escaped. */
function simplify(token: string): string {
  const breaks = token.replace(/[^\n]/g, "").replaceAll("\n", "\\\n");
  if (token.startsWith("/")) return ` ${breaks}`;
  if (token.startsWith("#")) return "#include";
  if (!/^R?"/.test(token)) return "0";
  return (token.length > 1 && token.endsWith('"') ? '""' : OPEN_STRING) + breaks;
}

function findUnpaired(code: string): ErrorSpan | undefined {
  const open: { closer: string; line: number }[] = [];
  let line = 1;
  for (const character of code) {
    if (character === "\n") line++;
    else if (character === OPEN_STRING) return { line, endLine: line, message: "unclosed string" };
    else if ("([{".includes(character)) open.push({ closer: CLOSERS[character], line });
    else if (")]}".includes(character)) {
      const last = open.pop();
      if (last?.closer === character) continue;
      // Blocks hold brackets far more often than brackets hold blocks.
      if (!last || last.closer === "}") {
        return { line, endLine: line, message: `unexpected \`${character}\`` };
      }
      return { line: last.line, endLine: line, message: `missing "${last.closer}"` };
    }
  }
  const last = open.at(-1);
  return last && { line: last.line, endLine: line, message: `missing "${last.closer}"` };
}

/** Finds the statements that stop short, by their own line and the layout of the next. */
function findUnfinished(lines: readonly string[]): ErrorSpan[] {
  const code = lines.flatMap((text, at) => {
    return text === "" ? [] : [{ line: at + 1, text: text.trim(), indent: text.search(/\S/) }];
  });
  const found: { error: ErrorSpan; callee?: string }[] = [];
  /** How often each name is called without a semicolon. More than once, it is a macro. */
  const bareCalls = new Map<string | undefined, number>();
  for (const [at, { line, text, indent }] of code.entries()) {
    const closer = LONE_OPERATOR.exec(text)?.[1];
    if (closer) found.push({ error: errorAt(line, `unexpected \`${closer}\``) });

    const [previous, next] = [code[at - 1], code[at + 1]];
    const standsAlone = (!previous || /[;{}]$/.test(previous.text)) &&
      /(?:[\w)\]"]|\+\+|--)$/.test(text) &&
      next?.indent <= indent && /^(?!else\b|[,:])[\w}*]/.test(next.text);
    const statement = standsAlone && !findUnpaired(text) && STATEMENT.exec(text);
    if (!statement) continue;
    const callee = statement[1];
    // The last item of a list needs no mark after it, and a call at the margin is no statement.
    if (next.text.startsWith("}") && previous?.text.endsWith("{") && !isBody(previous.text)) {
      continue;
    }
    if (callee && indent === 0) continue;
    // Two words in a row are a constructor's parameter, not an argument.
    if (callee && /\w[&*>]* \w/.test(text)) continue;
    const edges = [callee, /\w*$/.exec(text.slice(-100))![0], /^\w*/.exec(next.text)![0]];
    if (edges.some((name) => name && MACRO_NAME.test(name))) continue;
    if (callee) bareCalls.set(callee, (bareCalls.get(callee) ?? 0) + 1);
    found.push({ error: errorAt(line, 'missing ";"'), callee });
  }
  return found.filter(({ callee }) => (bareCalls.get(callee) ?? 0) < 2).map(({ error }) => error);
}

/** Whether a line that ends in `{` opens statements, and not an enum or an initialiser. */
function isBody(line: string): boolean {
  return /(\)|else|do|const) ?\{$/.test(line);
}
