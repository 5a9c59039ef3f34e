/** Lists the first `limit` of `names`, and says how many more there are. */
export function nameSome(names: readonly string[], limit: number): string {
  const more = names.length > limit ? ` and ${names.length - limit} more` : "";
  return names.slice(0, limit).join(", ") + more;
}
