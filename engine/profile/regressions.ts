import * as v from 'valibot';
import { messageOf, ScarpError } from '../errors.js';
import { PROFILE_FORMAT_VERSION, type ProfileReport } from './report.js';
import type { Timing } from './statistics.js';

/** A slowdown counts only if it clears all three, so that neither jitter nor a tiny system raises a false alarm. */
const LEAST_RATIO = 1.3;
const LEAST_GROWTH_MS = 0.1;
const LEAST_STANDARD_ERRORS = 4;

const figure = v.pipe(v.number(), v.minValue(0));
const timing = v.object({ name: v.string(), meanMs: figure, errorMs: figure });
const baselineSchema = v.object({
  adapter: v.nullable(v.object({ name: v.string() })),
  mainThread: timing,
  systems: v.array(timing),
  passes: v.array(timing),
});

/** The part of a saved report that later runs are held against. */
export type Baseline = v.InferOutput<typeof baselineSchema>;
type Measured = Pick<Timing, 'name' | 'meanMs' | 'errorMs'>;

export function parseBaseline(text: string, name: string): Baseline {
  const refuse = (cause: string): never => {
    throw new ScarpError('bad-input', `${name}: ${cause}. A baseline is the output of "scarp profile --json".`);
  };
  let json: { version?: unknown } | null = null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    refuse(`it is not JSON (${messageOf(error)})`);
  }
  if (typeof json?.version !== 'number') refuse('it has no format version');
  if (json?.version !== PROFILE_FORMAT_VERSION) {
    refuse(`it has format version ${json?.version}, and this Scarp reads version ${PROFILE_FORMAT_VERSION}`);
  }
  const result = v.safeParse(baselineSchema, json);
  return result.success ? result.output : refuse(`${v.getDotPath(result.issues[0])}: ${result.issues[0].message}`);
}

function slowdowns(now: readonly Measured[], before: readonly Measured[]): string[] {
  return now.flatMap((current) => {
    const old = before.find(({ name }) => name === current.name) ?? { meanMs: 0, errorMs: 0 };
    const noiseMs = LEAST_STANDARD_ERRORS * Math.hypot(current.errorMs, old.errorMs);
    const real =
      current.meanMs > LEAST_RATIO * old.meanMs && current.meanMs - old.meanMs > Math.max(LEAST_GROWTH_MS, noiseMs);
    return real
      ? [`"${current.name}" went from ${old.meanMs.toFixed(3)} ms to ${current.meanMs.toFixed(3)} ms a frame.`]
      : [];
  });
}

/** One sentence for each thing that became slower. GPU passes are compared only on the same adapter. */
export function findRegressions(report: ProfileReport, baseline: Baseline): string[] {
  return [
    ...slowdowns(report.systems, baseline.systems),
    ...slowdowns([report.mainThread], [baseline.mainThread]),
    ...(report.adapter?.name === baseline.adapter?.name ? slowdowns(report.passes, baseline.passes) : []),
  ];
}

/** One sentence for each budget that a mean passed. A budget names a system, span or pass, or `frame` for all systems. */
export function findBrokenBudgets(report: ProfileReport, budgetsMs: Readonly<Record<string, number>>): string[] {
  const timings = [{ ...report.mainThread, name: 'frame' }, ...report.systems, ...report.spans, ...report.passes];
  return Object.entries(budgetsMs).flatMap(([name, budgetMs]) => {
    const measured = timings.find((one) => one.name === name);
    if (!measured) {
      const known = timings.map((one) => one.name).join(', ');
      throw new ScarpError('bad-usage', `The budget "${name}" names nothing that was measured. Choose from: ${known}.`);
    }
    const over = measured.meanMs > budgetMs;
    return over ? [`"${name}" takes ${measured.meanMs.toFixed(3)} ms a frame, over its budget of ${budgetMs} ms.`] : [];
  });
}
