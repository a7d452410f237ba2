import type { GreyImage } from '../../formats/images/grey-image.js';
import { meshFromArrays } from '../../geometry/mesh-from-arrays.js';
import type { Tile } from '../tile/tile.js';
import { envelopeOf, lowestNear } from './envelope.js';
import { type Corner, type Facet, facetsOf, LOWEST_FACE, type SlabPattern } from './slab.js';

/** Each level keeps only the slabs that stand well out of a `floor`, which takes the place of the rest. */
const LEVELS = [
  { error: 0, floor: 0.8 * LOWEST_FACE, plain: false },
  { error: 0.2, floor: 0.25, plain: true },
  { error: 0.4, floor: 0.45, plain: true },
] as const;
const STANDS_OUT = 0.1;
/** Of the image in which hidden facets are found, for each unit of depth. */
const PIXELS_IN_DEPTH = 8;
const MOST_PIXELS = 1024;
/** A facet is dropped only if it is this far under others everywhere, as fitting to the ground may move them a little. */
const HIDDEN_BY = 0.08;
const SAMPLES_ALONG_EDGE = 8;
/** How much darker the lowest of the relief is than the highest, for the sky that it does not see. */
const HOLLOW_SHADE = 0.6;

function isSeen([a, b, c]: Facet, envelope: GreyImage, period: number): boolean {
  for (let second = 0; second <= SAMPLES_ALONG_EDGE; second++) {
    for (let third = 0; second + third <= SAMPLES_ALONG_EDGE; third++) {
      const at = (axis: number) =>
        a[axis] + (second * (b[axis] - a[axis]) + third * (c[axis] - a[axis])) / SAMPLES_ALONG_EDGE;
      if (at(1) > lowestNear(envelope, at(0) / period, at(2) / period) - HIDDEN_BY) return true;
    }
  }
  return false;
}

function floorFacets(period: number, floor: number): Facet[] {
  const corner = (x: number, z: number): Corner => [x * period, floor, z * period];
  return [
    [corner(0, 0), corner(0, 1), corner(1, 0)],
    [corner(1, 0), corner(0, 1), corner(1, 1)],
  ];
}

function levelOf({ period, slabs }: SlabPattern, droop: number, level: (typeof LEVELS)[number]): Tile {
  const { error, floor, plain } = level;
  const all = slabs
    .filter(({ height }) => !plain || height > floor + STANDS_OUT)
    .flatMap((slab) => facetsOf(slab, plain).map((facet) => ({ facet, tone: slab.tone })));
  const side = Math.min(MOST_PIXELS, Math.ceil(period * PIXELS_IN_DEPTH));
  const envelope = envelopeOf(
    all.map(({ facet }) => facet),
    period,
    side,
    floor,
  );
  const seen = all.filter(({ facet }) => isSeen(facet, envelope, period));
  const positions: number[] = [];
  const colors: number[] = [];
  let overhang = 0;
  for (const { facet, tone } of [...seen, ...floorFacets(period, floor).map((facet) => ({ facet, tone: 1 }))]) {
    for (const [along, height, down] of facet) {
      const [x, z] = [along / period, (down + droop * height) / period];
      const grey = Math.min(1, tone * (1 - HOLLOW_SHADE * (1 - height) * (1 - height)));
      positions.push(x, height, z);
      colors.push(grey, grey, grey, 1);
      overhang = Math.max(overhang, -x, x - 1, -z, z - 1);
    }
  }
  const mesh = meshFromArrays({ positions, colors }, { flat: true });
  return { ...mesh, length: 1, overhang, parts: new Uint16Array(positions.length / 3), error };
}

/**
 * A pattern as a flat-shaded tile, at each level of detail. The highest relief is moved `droop` down the cliff, which
 * levels the ledges on a face that leans back.
 */
export function slabTiles(pattern: SlabPattern, droop: number): Tile[] {
  return LEVELS.map((level) => levelOf(pattern, droop, level));
}

/** A pattern as a height image that is `side` pixels square. */
export function slabImage({ period, slabs }: SlabPattern, side: number): GreyImage {
  return envelopeOf(
    slabs.flatMap((slab) => facetsOf(slab, false)),
    period,
    side,
    LOWEST_FACE,
  );
}
