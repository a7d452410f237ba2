// Pictures of leafy twigs. Each grows from the middle of its tile's bottom edge.
import { type Random, seededRandom } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import { blankTile, stroke, type Tile } from './canvas.js';

/** A place on a twig. Its heading is in radians, clockwise from up. */
interface Bud {
  readonly at: Vec2;
  readonly heading: number;
  /** From 0 at the twig's base to 1 at its tip. */
  readonly along: number;
}

interface Twig {
  readonly length: number;
  readonly radius: number;
  /** Radians over its length. */
  readonly bend: number;
}

const BASE: Bud = { at: [0.5, 1], heading: 0, along: 0 };
const WOOD: Vec3 = [0.06, 0.04, 0.025];
/** Nothing is painted this near a tile's edges, where it would be cut off. */
const MARGIN = 0.015;

const between = (random: Random, low: number, high: number): number => mix(low, high, random());
const ahead = ([x, y]: Vec2, heading: number, length: number): Vec2 => [
  x + length * Math.sin(heading),
  y - length * Math.cos(heading),
];
const fits = ([x, y]: Vec2): boolean => x > MARGIN && x < 1 - MARGIN && y > MARGIN && y < 1 - MARGIN;
const turned = (bud: Bud, radians: number): Bud => ({ ...bud, heading: bud.heading + radians });
const alternate = (index: number): number => (index % 2) * 2 - 1;

/** Lighter or darker, and yellower or bluer. */
function varied(random: Random, [red, green, blue]: Vec3, light: number): Vec3 {
  const gain = light * between(random, 0.72, 1.28);
  const warmth = between(random, -0.16, 0.2);
  return [red * gain * (1 + warmth), green * gain, blue * gain * (1 - warmth)];
}

/** Paints a twig, and returns buds along it, `spacing` apart. */
function twig(tile: Tile, start: Bud, { length, radius, bend }: Twig, spacing: number, color = WOOD): Bud[] {
  const buds: Bud[] = [];
  const steps = Math.max(1, Math.round(length / spacing));
  let { at, heading } = start;
  for (let step = 1; step <= steps; step++) {
    const to = ahead(at, heading, length / steps);
    if (!fits(to) && step > steps / 4) break;
    stroke(tile, { from: at, to, radius: radius * (1.1 - (0.75 * step) / steps), color });
    at = to;
    heading += bend / steps;
    buds.push({ at, heading, along: step / steps });
  }
  return buds;
}

/** The side twigs of a spray, which is widest a third of the way up. */
function sideShoots(tile: Tile, random: Random, spacing: number, angle: number): { bud: Bud; twig: Twig }[] {
  const axis = twig(tile, BASE, { length: 0.8, radius: 0.007, bend: between(random, -0.12, 0.12) }, spacing);
  const shoots = axis.map((bud, index) => {
    const room = Math.min(0.3 + 3 * bud.along, 1.22 - 0.95 * bud.along);
    const side = alternate(index);
    const length = 0.56 * room * between(random, 0.62, 1);
    return {
      bud: turned(bud, side * angle * between(random, 0.8, 1.15)),
      twig: { length, radius: 0.004, bend: -0.3 * side },
    };
  });
  return [...shoots, { bud: axis[axis.length - 1], twig: { length: 0.15, radius: 0.003, bend: 0 } }];
}

export interface NeedleLook {
  readonly color: Vec3;
  /** Of a needle, as a share of the tile. */
  readonly length: number;
  /** Between side twigs. */
  readonly spacing: number;
  /** Needles to each bud. With 0, the twigs are bare. */
  readonly bunch: number;
}

export function needleSpray({ color, length, spacing, bunch }: NeedleLook): Tile {
  const tile = blankTile();
  const random = seededRandom(11);
  const wood: Vec3 = bunch > 0 ? WOOD : color;
  const clothe = (buds: readonly Bud[], light: number): void => {
    for (const { at, heading, along } of buds) {
      for (let needle = 0; needle < bunch; needle++) {
        const to = ahead(at, heading + between(random, -1.15, 1.15), length * between(random, 0.7, 1.1));
        // This year's growth, at the tips, is paler.
        if (fits(to))
          stroke(tile, {
            from: at,
            to,
            radius: 0.0019,
            color: varied(random, color, light * (0.7 + 0.65 * along * along)),
          });
      }
    }
  };
  for (const shoot of sideShoots(tile, random, spacing, 0.85)) {
    const buds = twig(tile, shoot.bud, shoot.twig, 0.008, wood);
    const every = Math.round((0.75 * spacing) / 0.008);
    for (const [index, bud] of buds.filter((_, at) => at % every === every - 1).entries()) {
      const tip = {
        length: 0.42 * shoot.twig.length * (1.1 - bud.along) * between(random, 0.6, 1.1),
        radius: 0.002,
        bend: 0,
      };
      clothe(twig(tile, turned(bud, 0.7 * alternate(index)), tip, 0.008, wood), between(random, 0.8, 1.1));
    }
    clothe(buds, 1.05);
  }
  return tile;
}

export interface LeafLook {
  readonly color: Vec3;
  /** Of a leaf, as a share of the tile. */
  readonly length: number;
  /** Its width, as a share of its length. */
  readonly width: number;
  readonly lobes?: number;
}

function leaf(tile: Tile, random: Random, { at, heading }: Bud, look: LeafLook, light: number): void {
  const length = look.length * between(random, 0.7, 1.1);
  const to = ahead(at, heading, length);
  if (!fits(to) || !fits(at)) return;
  const { lobes = 0 } = look;
  const fold = between(random, -0.22, 0.22);
  stroke(tile, {
    from: at,
    to,
    // Most are seen at a slant.
    radius: 0.5 * length * look.width * between(random, 0.55, 1),
    color: varied(random, look.color, light),
    outline: (along) => Math.sin(Math.PI * along ** 0.85) ** 0.75 * (1 - 0.3 * Math.sin(Math.PI * lobes * along) ** 2),
    shade: (along, across) =>
      (1 + fold * Math.sign(across)) * (0.85 + 0.25 * along) * (Math.abs(across) < 0.1 ? 1.25 : 1),
  });
}

export function leafSpray(look: LeafLook): Tile {
  const tile = blankTile();
  const random = seededRandom(5);
  const buds = sideShoots(tile, random, 0.06, 0.95).flatMap((shoot) => {
    const own = twig(tile, shoot.bud, shoot.twig, 0.42 * look.length);
    const forks = own
      .filter(() => random() < 3.2 * look.length)
      .flatMap((bud, index) => {
        const fork = { length: between(random, 0.07, 0.17), radius: 0.002, bend: 0 };
        return twig(tile, turned(bud, 0.8 * alternate(index)), fork, 0.42 * look.length);
      });
    return [...own.filter(({ along }) => along > 0.2), ...forks];
  });
  // Those that are painted first lie behind, in the shade of the rest.
  const layered = buds.map((bud, index) => ({ bud, index, depth: random() })).sort((a, b) => a.depth - b.depth);
  for (const { bud, index, depth } of layered) {
    leaf(tile, random, turned(bud, alternate(index) * between(random, 0.3, 1.2)), look, 0.68 + 0.55 * depth);
  }
  return tile;
}

export function fernFrond(color: Vec3): Tile {
  const tile = blankTile();
  const random = seededRandom(3);
  for (const bud of twig(tile, BASE, { length: 0.97, radius: 0.007, bend: 0 }, 0.042, color)) {
    if (bud.along < 0.12) continue;
    const length = 0.5 * Math.min(0.25 + 2.2 * bud.along, 1.4 * (1.03 - bud.along));
    for (const side of [-1, 1]) {
      stroke(tile, {
        from: bud.at,
        to: ahead(bud.at, 1.38 * side, length),
        radius: 0.022,
        color: varied(random, color, 0.85 + 0.35 * bud.along),
        outline: (along) => (1 - along ** 2.2) * (0.45 + 0.55 * Math.abs(Math.sin(70 * length * along))),
      });
    }
  }
  return tile;
}

/** Long blades that fan out from one root. The longest have gone to seed. */
export function grassSheaf(green: Vec3, straw: Vec3): Tile {
  const tile = blankTile();
  const random = seededRandom(7);
  for (let index = 0; index < 70; index++) {
    const [lean, isRipe] = [between(random, -0.36, 0.36), random() < 0.2];
    const color = varied(random, isRipe ? straw : green, 0.7 + index / 130);
    const length = isRipe ? between(random, 0.75, 0.97) : between(random, 0.4, 0.85);
    const root = { at: [0.5 + 0.35 * lean, 1] as const, heading: 0.5 * lean, along: 0 };
    const buds = twig(tile, root, { length, radius: isRipe ? 0.003 : 0.0065, bend: 1.5 * lean }, 0.06, color);
    const [from, to] = buds.slice(-2);
    if (isRipe && to)
      stroke(tile, { from: from.at, to: to.at, radius: 0.01, color, outline: (along) => Math.sin(Math.PI * along) });
  }
  return tile;
}

/** One pointed blade, which fills the tile. */
export function blade(color: Vec3): Tile {
  const tile = blankTile();
  const outline = (along: number): number => Math.min(0.6 + 2 * along, 1 - along ** 3);
  const shade = (along: number, across: number): number => (0.6 + 0.6 * along) * (0.8 + 0.5 * across * across);
  stroke(tile, { from: [0.5, 1], to: [0.5, MARGIN], radius: 0.47, color, outline, shade });
  return tile;
}
