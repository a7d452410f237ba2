import type { Command } from 'commander';
import { type FileReport, inspectFile } from 'scarp/formats';
import { addHeightmapFlags, type HeightmapFlags, heightmapOptions } from '../heightmap-flags.js';
import { printJson } from '../output.js';

const LABEL_WIDTH = 13;
const SHOWN_DIGITS = 6;

export function define(command: Command): void {
  addHeightmapFlags(command)
    .description('say what a heightmap, a model or a sky holds')
    .argument('<file>', 'a path or a URL, or a folder of heightmap tiles')
    .option('--json', 'print one JSON value')
    .action(async (file: string, flags: HeightmapFlags & { json?: boolean }) => {
      const report = await inspectFile(file, heightmapOptions(flags));
      if (flags.json) return printJson(report);
      for (const [label, value] of Object.entries(rowsOf(report))) console.log(`${label.padEnd(LABEL_WIDTH)}${value}`);
    });
}

function rowsOf(report: FileReport): Record<string, string | number> {
  if (report.kind === 'model') {
    const { bounds, clips, ...counts } = report;
    const size = bounds.max.map((high, axis) => high - bounds.min[axis]);
    const listed = clips.map(({ name, duration }) => `${JSON.stringify(name)} (${shown([duration])} s)`);
    return {
      ...counts,
      clips: listed.join(', ') || 0,
      size: `${shown(size)} m`,
      bounds: `${shown(bounds.min, ', ')} to ${shown(bounds.max, ', ')}`,
    };
  }
  const { kind, width, height, min, max } = report;
  if (kind === 'sky') return { kind, pixels: shown([width, height]), radiance: shown([min, max], ' to ') };
  const { cellSize, voids, heightStep } = report;
  return {
    kind,
    samples: shown([width, height]),
    'cell size': `${shown(cellSize)} m`,
    extent: `${shown([(width - 1) * cellSize[0], (height - 1) * cellSize[1]])} m`,
    heights: `${shown([min, max], ' to ')} m`,
    ...(heightStep && { 'height step': `${shown([heightStep])} m` }),
    voids,
  };
}

function shown(numbers: readonly number[], between = ' × '): string {
  return numbers.map((number) => Number(number.toPrecision(SHOWN_DIGITS))).join(between);
}
