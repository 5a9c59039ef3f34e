import type { Declaration } from "../../hooks.ts";
import { Lines } from "../../text/lines.ts";
import { definitionOf } from "../languages/built_in.ts";
import { declaredBy, type Rule } from "../languages/declarations.ts";
import { beginsLine, endsLine } from "../offsets.ts";
import { COMMENT, type FlatTree, NAMED } from "../parser/flat_tree.ts";
import { endOf, isEntangled, widen } from "./extent.ts";
import { pastFileHeader } from "./file_header.ts";
import { SecondLook } from "./second_look.ts";

const PREAMBLE = /^(decorator|attribute_item)$/;
const DOC_COMMENT = /^(\/\*\*(?!\*)|\/\/\/(?!\/| *<reference))/;
const FUNCTION_BODY =
  /^(arrow_function|function_expression|generator_function|func_literal)$|lambda/;
/** Nodes in which a name is only a detail, wherever they stand. */
const DETAIL = /^(for_statement|command|formal_parameters|type_annotation|type_arguments)$/;
const CALLABLE = /^(function|method|constructor|test|property)$/;
const DATA = /^(variable|constant|field)$/;

/** What is declared inside a function of more lines than this is shown in an outline. */
const LONG_BODY = 60;

interface Scope {
  /** The first node outside it. */
  readonly past: number;
  readonly owner?: Declaration;
  readonly inFunction: boolean;
  readonly folded: boolean;
}

/** Lists the declarations in `tree`, in the order of the text. */
export function outline(tree: FlatTree, language: string): Declaration[] {
  const { kinds, roles } = tree.vocabulary;
  const rules = kinds.map((kind, id) => roles[id] === NAMED ? ruleFor(language, kind) : undefined);
  const nodes = tree.nodesOfKind((kind, id) =>
    rules[id] !== undefined || FUNCTION_BODY.test(kind) || DETAIL.test(kind)
  );
  const parents = tree.parents();
  const lines = new Lines(tree.text);
  const lineAt = (offset: number) => lines.lineAt(offset);
  const preambles = findPreambles(tree, lineAt);
  /** Where the comment above each line starts. A minified line can hold thousands of declarations. */
  const commentLines = new Map<number, number>();
  const declarations: Declaration[] = [];
  const scopes: Scope[] = [{ past: Infinity, inFunction: false, folded: false }];
  let signature: Declaration | undefined;
  /** Namespaces that hold the helper types of an interface or class of the same name. */
  const companions = new Set<Declaration>();
  const secondLook = tree.errors.length ? new SecondLook(lines, tree.errors) : undefined;
  const hasLeft = ({ past, owner }: Scope, node: number) =>
    past <= node || (owner?.misread && !holds(owner, lineAt(tree.starts[node])));

  for (const node of nodes) {
    const rule = rules[tree.kinds[node]];
    while (hasLeft(scopes.at(-1)!, node)) scopes.pop();
    const scope = scopes.at(-1)!;
    const { owner } = scope;
    const past = tree.next[node];
    const declared = rule ? declaredBy(rule, tree, node) : undefined;
    if (rule && !declared) continue;
    const isShort = lineAt(tree.ends[node]) - lineAt(tree.starts[node]) < LONG_BODY;
    if (!declared) {
      const folded = scope.folded || DETAIL.test(tree.kind(node)) ||
        (isShort && owner?.kind !== "test");
      scopes.push({ past, owner, inFunction: true, folded });
      continue;
    }
    if (DATA.test(declared.kind) && scope.inFunction) continue;

    const whole = widen(tree, parents, node);
    const firstLine = lineAt(tree.starts[whole]);
    if (!commentLines.has(firstLine)) {
      let first = firstLine;
      while (preambles.has(first - 1)) first = preambles.get(first - 1)!;
      if (beginsLine(tree.text, tree.starts[whole])) {
        first = detachedComment(lines, preambles, first, declared.path.at(-1)!) ?? first;
      }
      commentLines.set(firstLine, pastFileHeader(lines, first, firstLine));
    }
    const isMember = /^(class|struct|impl|trait|interface)$/.test(owner?.kind ?? "");
    const kind = isMember && !scope.inFunction
      ? declared.kind.replace("function", "method").replace("variable", "field")
      : declared.kind;
    const depth = owner ? owner.depth + 1 : 0;
    const path = [...owner?.path ?? [], ...declared.path];
    let declaration: Declaration = {
      name: path.at(-1)!,
      path,
      kind,
      commentLine: commentLines.get(firstLine)!,
      line: lineAt(tree.starts[declared.at]),
      endLine: lineAt(endOf(tree, whole) - 1),
      depth,
      local: scope.folded || isDetail(kind, depth, owner !== undefined && companions.has(owner)),
      ...isEntangled(tree, parents, node, whole) && { entangled: true },
    };
    declaration = secondLook?.correct(declaration, firstLine) ?? declaration;
    // `typedef struct a {…} a;` declares one thing.
    if (owner?.kind === "type" && owner.name === declaration.name && !CALLABLE.test(kind)) continue;
    // So do a function's overloads, or its prototype, and the definition straight after them.
    const previous = declarations.findLast((other) => other.depth <= depth);
    if (previous && previous === signature && previous.path.join() === path.join()) {
      declarations.length = declarations.lastIndexOf(previous);
      declaration = { ...declaration, commentLine: previous.commentLine, line: previous.line };
    }
    if (declared.isSignature) signature = declaration;
    if (kind === "namespace" && previous?.name === declaration.name && previous.kind !== kind) {
      companions.add(declaration);
    }
    declarations.push(declaration);
    const isCallable = CALLABLE.test(kind);
    scopes.push({
      past,
      owner: declaration,
      inFunction: isCallable || DATA.test(kind),
      folded: declaration.local || (isCallable && kind !== "test" && isShort),
    });
  }
  return secondLook?.doubtNamesakes(declarations) ?? declarations;
}

function holds({ commentLine, endLine }: Declaration, line: number): boolean {
  return commentLine <= line && line <= endLine;
}

/** The rule for a kind of node. For an added grammar, it goes by the usual naming of kinds. */
function ruleFor(language: string, kind: string): Rule | undefined {
  const rules = definitionOf(language).declarations;
  if (rules) return Object.hasOwn(rules, kind) ? rules[kind] : undefined;
  const word = /([a-z]+)_(definition|declaration|item)$/.exec(kind)?.[1];
  return word === "parameter" ? undefined : word;
}

function isDetail(kind: string, depth: number, inCompanion: boolean): boolean {
  return kind === "field" || (kind === "key" && depth > 1) ||
    (inCompanion && /^(interface|type|namespace)$/.test(kind));
}

/**
 * Where the documentation of `name` starts, if only blank lines part it from `firstLine`. It is a
 * doc comment, or any comment that starts with the name.
 */
function detachedComment(
  lines: Lines,
  preambles: ReadonlyMap<number, number>,
  firstLine: number,
  name: string,
): number | undefined {
  if (/^\s*(\/[/*]|#(?![[\w]))/.test(lines.at(firstLine).slice(0, 200))) return undefined;
  let last = firstLine - 1;
  while (last > 0 && !preambles.has(last) && isBlank(lines.at(last))) last--;
  let first = preambles.get(last);
  if (first === undefined) return undefined;
  while (preambles.has(first - 1)) first = preambles.get(first - 1)!;
  const comment = lines.text.slice(lines.start(first), lines.end(last)).trimStart();
  const isDocumentation = DOC_COMMENT.test(comment) || /\w+/.exec(comment)?.[0] === name;
  return isDocumentation ? first : undefined;
}

function isBlank(line: string): boolean {
  return !/\S/.test(line);
}

/** Maps the last line of each comment or attribute that has its lines to itself to its first. */
function findPreambles(tree: FlatTree, lineAt: (offset: number) => number): Map<number, number> {
  const { roles } = tree.vocabulary;
  const preambles = new Map<number, number>();
  const nodes = tree.nodesOfKind((kind, id) => roles[id] === COMMENT || PREAMBLE.test(kind));
  for (const node of nodes) {
    const [start, end] = [tree.starts[node], tree.trimmedEnd(node)];
    const isAlone = tree.role(node) !== COMMENT || endsLine(tree.text, end);
    if (isAlone && beginsLine(tree.text, start)) {
      preambles.set(lineAt(end - 1), lineAt(start));
    }
  }
  return preambles;
}
