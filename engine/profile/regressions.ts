import * as v from 'valibot';
import { messageOf, ScarpError } from '../errors.js';
import { printable } from './printable.js';
import { PROFILE_FORMAT_VERSION, type ProfileReport } from './report.js';
import { sum, type Timing } from './statistics.js';

/** Less than this is never a regression, so that a tiny system raises no false alarm. */
const LEAST_GROWTH_MS = 0.1;
const STEADY_RATIO = 1.3;
const FITFUL_RATIO = 2;
/** It takes about ten slow frames to lift a mean by this many, however slow they are. */
const STANDARD_ERRORS = 3;
const ABSENT = { name: '', meanMs: 0, p10Ms: 0, medianMs: 0, errorMs: 0 };

const figure = v.pipe(v.number(), v.minValue(0));
const timing = v.object({ name: v.string(), meanMs: figure, p10Ms: figure, medianMs: figure, errorMs: figure });
const baselineSchema = v.object({
  adapter: v.nullable(v.object({ name: v.string() })),
  yardstick: timing,
  systems: v.array(v.object({ ...timing.entries, unstarved: v.optional(timing) })),
  spans: v.array(timing),
  passes: v.array(timing),
});

/** The part of a saved report that later runs are held against. */
export interface Baseline extends Readonly<Record<'systems' | 'spans' | 'passes', readonly Measured[]>> {
  readonly adapter: { readonly name: string } | null;
  readonly yardstick: Measured;
}

/** A time as a baseline keeps it. */
export interface Measured extends Omit<Timing, 'p99Ms' | 'worstMs' | 'unstarved'> {
  readonly unstarved?: Measured;
}

const fairest = (timing: Measured): Measured => timing.unstarved ?? timing;

/** Reads a report that was saved as JSON. `name` is the file's, for messages. */
export function parseBaseline(text: string, name: string): Baseline {
  const refuse = (cause: string): never => {
    throw new ScarpError('bad-input', `${name}: ${cause}. A baseline is an earlier profile, as JSON.`);
  };
  let json: { version?: unknown } | null = null;
  try {
    json = JSON.parse(text.trim());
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

/** The same thing, measured now and in the baseline. */
interface Pair {
  readonly now: Measured;
  readonly before: Measured;
}

/** How many times slower the machine is, going by one figure of something that should not have changed. */
function driftOf({ now, before }: Pair, figure: 'p10Ms' | 'medianMs'): number {
  return before[figure] > 0 ? Math.max(1, now[figure] / before[figure]) : 1;
}

function grew(nowMs: number, expectedMs: number, ratio: number): boolean {
  return nowMs > ratio * expectedMs && nowMs - expectedMs > LEAST_GROWTH_MS;
}

/** In nearly every frame, the quick ones too. */
function isSteadilySlower({ now, before }: Pair, yardstick: Pair): boolean {
  const figures = ['p10Ms', 'medianMs'] as const;
  return figures.every((figure) => grew(now[figure], driftOf(yardstick, figure) * before[figure], STEADY_RATIO));
}

/** In some frames: too many to be chance, and by more than interruptions have added to the rest of the whole. */
function isFitfullySlower({ now, before }: Pair, whole: Pair, yardstick: Pair): boolean {
  const restMs = whole.now.meanMs - now.meanMs;
  const restDrift = restMs / Math.max(whole.before.meanMs - before.meanMs, LEAST_GROWTH_MS);
  const restSpikesMs = restMs - (whole.now.medianMs - now.medianMs);
  const expectedMs = Math.max(restDrift, driftOf(yardstick, 'medianMs')) * before.meanMs;
  const chanceMs = Math.max(restSpikesMs, STANDARD_ERRORS * Math.hypot(now.errorMs, before.errorMs));
  return grew(now.meanMs, expectedMs, FITFUL_RATIO) && now.meanMs - expectedMs > chanceMs;
}

function sentence({ now, before }: Pair, figure: 'mean' | 'median'): string {
  const [from, to] = [before, now].map((timing) => timing[`${figure}Ms`].toFixed(3));
  return `"${printable(now.name)}" went from ${from} ms to ${to} ms in the ${figure} frame.`;
}

/** A whole frame is seldom left uninterrupted on a busy machine, but each of its parts often is. */
function together(name: string, parts: readonly Measured[]): Measured {
  const total = (figure: 'meanMs' | 'p10Ms' | 'medianMs'): number => sum(parts.map((part) => fairest(part)[figure]));
  return { name, meanMs: total('meanMs'), p10Ms: total('p10Ms'), medianMs: total('medianMs'), errorMs: 0 };
}

/** One sentence for each thing that became slower. GPU passes are compared only on the same adapter. */
export function findRegressions(report: ProfileReport, baseline: Baseline): string[] {
  const yardstick = { now: report.yardstick, before: baseline.yardstick };
  const mainThread = { now: together('frame', report.systems), before: together('frame', baseline.systems) };
  const gpu = { now: together('GPU', report.passes), before: together('GPU', baseline.passes) };
  const slowdowns = (kind: 'systems' | 'spans' | 'passes', whole: Pair): string[] =>
    report[kind].flatMap((now) => {
      const pair = {
        now: fairest(now),
        before: fairest(baseline[kind].find(({ name }) => name === now.name) ?? ABSENT),
      };
      if (isSteadilySlower(pair, yardstick)) return sentence(pair, 'median');
      return isFitfullySlower(pair, whole, yardstick) ? sentence(pair, 'mean') : [];
    });
  return [
    ...slowdowns('systems', mainThread),
    ...slowdowns('spans', mainThread),
    ...(isSteadilySlower(mainThread, yardstick) ? [sentence(mainThread, 'median')] : []),
    ...(report.adapter?.name === baseline.adapter?.name ? slowdowns('passes', gpu) : []),
  ];
}

/** A mean that only a few interruptions lift over the budget has not broken it. */
function isOver({ meanMs, medianMs, errorMs }: Measured, budgetMs: number): boolean {
  return meanMs > budgetMs && Math.max(medianMs, meanMs - STANDARD_ERRORS * errorMs) > budgetMs;
}

/** One sentence for each budget that a mean passed. A budget names a system, span or pass, or `frame` for all systems. */
export function findBrokenBudgets(report: ProfileReport, budgetsMs: Readonly<Record<string, number>>): string[] {
  const timings = [{ ...report.mainThread, name: 'frame' }, ...report.systems, ...report.spans, ...report.passes];
  return Object.entries(budgetsMs).flatMap(([name, budgetMs]) => {
    const refuse = (cause: string): never => {
      throw new ScarpError('bad-usage', printable(`The budget "${name}" ${cause}.`));
    };
    if (!(budgetMs >= 0)) refuse(`must be 0 milliseconds or more, not ${budgetMs}`);
    const named = timings.filter((one) => one.name === name);
    if (named.length === 0)
      refuse(`names nothing that was measured. Choose from: ${timings.map((one) => one.name).join(', ')}`);
    return named
      .map(fairest)
      .filter((timing) => isOver(timing, budgetMs))
      .map(
        ({ meanMs }) =>
          `"${printable(name)}" takes ${meanMs.toFixed(3)} ms a frame, over its budget of ${budgetMs} ms.`,
      );
  });
}
