import { byteSeries } from '../memory.js';
import type { Recording } from '../record.js';
import { callSeries, timeSeries, totalByFrame } from '../series.js';
import { sum } from '../statistics.js';
import { causesOf } from '../worst-frames.js';
import type { Chart, Layer } from './chart.js';

const COLORS = ['#3f8fd2', '#e9a23b', '#3fae8c', '#9a76d6', '#d97bb0', '#a3b83c', '#4cc3d9'];
const OTHERS_COLOR = '#8d949e';
const GC_COLOR = '#e5484d';

type Named = readonly [name: string, values: Float64Array];

function largestFirst(series: Iterable<Named>): Named[] {
  return [...series].sort(([, a], [, b]) => sum(b) - sum(a));
}

/** A layer for each name that has a colour, and one for the rest together. */
function layersOf(recording: Recording, series: Iterable<Named>, colored: readonly string[]): Layer[] {
  const byName = new Map(series);
  const layers = colored.flatMap((name, index) => {
    const values = byName.get(name);
    return values && byName.delete(name) ? [{ name, values, color: COLORS[index] }] : [];
  });
  if (byName.size === 0) return layers;
  return [
    ...layers,
    { name: `${byName.size} more`, values: totalByFrame(recording, byName.values()), color: OTHERS_COLOR },
  ];
}

function leaders(series: Iterable<Named>, count = COLORS.length): string[] {
  return largestFirst(series)
    .slice(0, count)
    .map(([name]) => name);
}

function scaled(layers: readonly Layer[], divisor: number): Layer[] {
  return layers.map((layer) => ({ ...layer, values: Array.from(layer.values, (value) => value / divisor) }));
}

/** The charts that have something in them. A system has the same colour in each. */
export function chartsOf(recording: Recording): Chart[] {
  const systems = causesOf(recording);
  const collections = systems.splice(-1).map(([name, values]) => ({ name, values, color: GC_COLOR }));
  const allocations = callSeries(recording, 'allocatedBytes');
  const colored = [...new Set([...leaders(systems, 4), ...leaders(allocations, 2), ...leaders(systems)])].slice(
    0,
    COLORS.length,
  );
  const passes = timeSeries(recording, 'pass');
  const { heap, gpu } = byteSeries(recording);
  const memory = [
    { name: 'GPU', values: gpu, color: COLORS[3] },
    { name: 'heap', values: heap, color: COLORS[2] },
  ].filter(({ values }) => values.length > 0);
  const wall = { name: 'wall', values: recording.frames.map(({ wallMs }) => wallMs), color: OTHERS_COLOR };
  const charts = [
    {
      title: 'Main thread',
      unit: 'ms',
      layers: [...layersOf(recording, systems, colored), ...(recording.thread ? collections : [])],
    },
    passes.size > 0
      ? { title: 'GPU passes', unit: 'ms', layers: layersOf(recording, passes, leaders(passes)) }
      : { title: 'Whole frame', unit: 'ms', layers: [wall] },
    { title: 'Allocation', unit: 'KiB', layers: scaled(layersOf(recording, allocations, colored), 2 ** 10) },
    { title: 'Memory', unit: 'MiB', layers: scaled(memory, 2 ** 20) },
  ];
  return charts.filter(({ layers }) => layers.length > 0);
}
