import type { Span } from 'scarp/profile';
import { labelled, make, select } from '../elements.js';
import type { Sandbox } from '../sandbox.js';

const FRAMES = 140;
const PIXELS_A_FRAME = 4;
const HEIGHT_PIXELS = 240;
const REFRESH_MS = 250;
/** The costliest names get these, and the rest share `OTHERS`. */
const COLORS = ['#f0903f', '#5fb3d9', '#9ccc65', '#e5698a', '#b490e0', '#f2d264', '#55c7b0'];
const OTHERS = '#7d756d';
/** The graph is as tall as this share of frames, so that one hitch does not flatten the rest. */
const FITTING_SHARE = 0.95;
const KINDS = [
  ['system', 'systems'],
  ['pass', 'GPU passes'],
  ['worker', 'worker jobs'],
] as const;

/** Milliseconds by name. */
type Frame = Map<string, number>;

interface Total {
  readonly name: string;
  readonly meanMs: number;
  readonly worstMs: number;
}

/** Costliest first. */
function totalsOf(frames: readonly Frame[]): Total[] {
  const names = new Set(frames.flatMap((frame) => [...frame.keys()]));
  const totals = [...names].map((name) => {
    const times = frames.map((frame) => frame.get(name) ?? 0);
    return { name, meanMs: sum(times) / frames.length, worstMs: Math.max(...times) };
  });
  return totals.sort((a, b) => b.meanMs - a.meanMs);
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

/** A name keeps its colour for as long as it is among the costliest. */
function recolor(colors: Map<string, string>, totals: readonly Total[]): void {
  const costliest = totals.slice(0, COLORS.length).map(({ name }) => name);
  for (const name of colors.keys()) if (!costliest.includes(name)) colors.delete(name);
  const free = COLORS.filter((color) => ![...colors.values()].includes(color));
  for (const name of costliest) colors.set(name, colors.get(name) ?? (free.shift() as string));
}

/** Draws a stacked bar for each frame. Returns the milliseconds at the top. */
function plot(canvas: HTMLCanvasElement, frames: readonly Frame[], colors: ReadonlyMap<string, string>): number {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const sums = frames.map((frame) => sum(frame.values()));
  const typicalMs = sums.toSorted((a, b) => a - b)[Math.floor(FITTING_SHARE * sums.length)] ?? 0;
  const topMs = 2 ** Math.ceil(Math.log2(Math.max(typicalMs, 1)));
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (const [index, frame] of frames.entries()) {
    const left = (FRAMES - frames.length + index) * PIXELS_A_FRAME;
    const bar = (color: string, fromMs: number, ms: number): void => {
      context.fillStyle = color;
      context.fillRect(left, HEIGHT_PIXELS * (1 - fromMs / topMs), PIXELS_A_FRAME, (-HEIGHT_PIXELS * ms) / topMs);
    };
    let stackedMs = 0;
    for (const [name, color] of colors) {
      const ms = frame.get(name) ?? 0;
      bar(color, stackedMs, ms);
      stackedMs += ms;
    }
    bar(OTHERS, stackedMs, sums[index] - stackedMs);
  }
  return topMs;
}

function rowOf({ name, meanMs, worstMs }: Total, color = OTHERS): HTMLElement {
  const swatch = make('i');
  swatch.style.background = color;
  const figures = [meanMs, worstMs].map((ms) => make('td', {}, ms.toFixed(2)));
  return make('tr', {}, make('td', { title: name }, swatch, name), ...figures);
}

/** A live graph of where the last frames' time went. Timings are taken only until it is closed, by what it returns. */
export function showGraph(container: HTMLElement, { app: { profiler } }: Sandbox): () => void {
  const frames = new Map<number, Frame>();
  const colors = new Map<string, string>();
  const kind = select(KINDS, KINDS[0][0]);
  const canvas = make('canvas', { width: FRAMES * PIXELS_A_FRAME, height: HEIGHT_PIXELS });
  const caption = make('figcaption');
  const rows = make('tbody');
  const head = make('tr', {}, ...['ms a frame', 'mean', 'worst'].map((title) => make('th', {}, title)));
  kind.onchange = () => frames.clear();
  container.append(
    labelled('time in', kind),
    make('figure', { className: 'graph' }, canvas, caption),
    make('table', {}, make('thead', {}, head), rows),
  );

  // Any span opens its frame, so that one in which no worker finished counts as zero.
  const stopListening = profiler.listen(({ kind: itsKind, name, frame, durationMs }: Span) => {
    const times = frames.get(frame) ?? new Map();
    frames.set(frame, times);
    if (itsKind === kind.value) times.set(name, (times.get(name) ?? 0) + durationMs);
  });
  const timer = setInterval(() => {
    for (const frame of frames.keys()) if (frame <= profiler.frame - FRAMES) frames.delete(frame);
    const recent = [...frames.values()];
    const totals = totalsOf(recent);
    recolor(colors, totals);
    const topMs = plot(canvas, recent, colors);
    caption.textContent = totals.length > 0 ? `${topMs} ms` : 'Nothing has been timed';
    rows.replaceChildren(...totals.map((total) => rowOf(total, colors.get(total.name))));
  }, REFRESH_MS);
  return () => {
    stopListening();
    clearInterval(timer);
  };
}
