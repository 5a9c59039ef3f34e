import { median } from "../measure.ts";

/**
 * As `race`, for contenders that time themselves in another process. One that gives no time sits
 * that round out.
 *
 * @returns Each one's median milliseconds, after one round that does not count.
 */
export async function takeTurns<Name extends string>(
  contenders: Record<Name, (round: number) => Promise<number> | undefined>,
  rounds: number,
): Promise<Record<Name, number>> {
  const lanes = (Object.keys(contenders) as Name[]).map((name) => ({ name, ms: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    for (let turn = 0; turn < lanes.length; turn++) {
      const { name, ms } = lanes[(round + turn) % lanes.length];
      const time = await contenders[name](round);
      if (round > 0 && time !== undefined) ms.push(time);
    }
  }
  const medians = lanes.map(({ name, ms }) => [name, median(ms)]);
  return Object.fromEntries(medians);
}
