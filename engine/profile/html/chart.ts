import { sum } from '../statistics.js';
import { html, type Markup } from './markup.js';

export interface Layer {
  readonly name: string;
  readonly color: string;
  /** One for each frame. */
  readonly values: ArrayLike<number>;
}

export interface Chart {
  readonly title: string;
  readonly unit: string;
  /** From the bottom up. */
  readonly layers: readonly Layer[];
}

const PLOT = { left: 40, top: 10, width: 512, height: 170, below: 24, right: 8 };
/** With more frames than this, a column shows the highest of those that it stands for. */
const MAX_COLUMNS = 256;
const COLUMN_FILL = 0.86;
const MOST_TICKS = 5;

const short = (value: number): number => Number(value.toPrecision(3));
const pixel = (value: number): string => value.toFixed(2);

/** Steps of 1, 2 or 5 times a power of ten, from 0 to at least `most`. */
function ticksTo(most: number): number[] {
  const power = 10 ** Math.floor(Math.log10(most / MOST_TICKS));
  const step = power * ([1, 2, 5].find((factor) => factor * power * MOST_TICKS >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => short(index * step));
}

function framesToShow(totals: readonly number[]): number[] {
  const stride = Math.ceil(totals.length / MAX_COLUMNS);
  const shown: number[] = [];
  totals.forEach((total, frame) => {
    const column = Math.floor(frame / stride);
    if (frame % stride === 0 || total > totals[shown[column]]) shown[column] = frame;
  });
  return shown;
}

function axes(levels: readonly number[], frames: number): Markup[] {
  const rules = levels.map((level, index) => {
    const y = pixel(PLOT.height * (1 - index / (levels.length - 1)));
    return html`<line x2="${PLOT.width}" y1="${y}" y2="${y}"/><text x="-6" y="${y}" dy="4" text-anchor="end">${level}</text>`;
  });
  const labels = ticksTo(frames)
    .filter((frame) => Number.isInteger(frame) && frame < frames)
    .map((frame) => html`<text x="${pixel((PLOT.width * frame) / frames)}" y="${PLOT.height + 16}">${frame}</text>`);
  return [...rules, ...labels];
}

function column({ layers, unit }: Chart, frame: number, pixelsEach: number): Markup {
  let top = PLOT.height;
  const present = layers.filter(({ values }) => values[frame] > 0);
  const blocks = present.map(({ color, values }) => {
    const height = values[frame] * pixelsEach;
    top -= height;
    return html`<rect y="${pixel(top)}" width="${COLUMN_FILL}" height="${pixel(height)}" fill="${color}"/>`;
  });
  const figures = present.map(({ name, values }) => html`\n${name}: ${short(values[frame])} ${unit}`);
  return html`<title>Frame ${frame}${figures}</title>${blocks}`;
}

/** A stacked column for each frame, which lists its figures when pointed at. */
export function drawChart(chart: Chart): Markup {
  const { title, unit, layers } = chart;
  const totals = Array.from(layers[0].values, (_, frame) => sum(layers.map(({ values }) => values[frame])));
  const shown = framesToShow(totals);
  const levels = ticksTo(Math.max(...shown.map((frame) => totals[frame])) || 1);
  const pixelsEach = PLOT.height / levels[levels.length - 1];
  const columns = shown.map(
    (frame, index) => html`<g transform="translate(${index})">${column(chart, frame, pixelsEach)}</g>`,
  );
  const keys = layers.map(({ name, color }) => html`<li><i style="background:${color}"></i>${name}</li>`);
  const box = [-PLOT.left, -PLOT.top, PLOT.left + PLOT.width + PLOT.right, PLOT.top + PLOT.height + PLOT.below];
  return html`<figure><figcaption>${title} <small>${unit}, by frame</small></figcaption>
<svg viewBox="${box.join(' ')}" role="img" aria-label="${title}">${axes(levels, totals.length)}
<g transform="scale(${PLOT.width / shown.length} 1)">${columns}</g></svg><ul>${keys}</ul></figure>`;
}
