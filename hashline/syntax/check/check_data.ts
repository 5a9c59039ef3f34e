import type { Reader } from "../readers/reader.ts";
import { hasBareTag, maskTags } from "../readers/templates.ts";
import { type CheckedText, judgeChange, type Verdict } from "./introduced_errors.ts";

/** Checks a change to a data file, such as YAML, with the format's ordinary parser. */
export function checkData(reader: Reader, path: string, before: string, after: string): Verdict {
  function read(text: string): CheckedText & { isTemplate?: boolean } {
    const errors = reader.findErrors!(text, path);
    const masked = errors.length > 0 ? maskTags(text) : text;
    if (masked === text) return { text, errors };
    return { text, errors: reader.findErrors!(masked, path), isTemplate: hasBareTag(text, masked) };
  }
  const current = read(after);
  if (current.isTemplate) return { problems: [], unchecked: "a template" };
  return current.errors.length > 0 ? judgeChange(read(before), current) : { problems: [] };
}
