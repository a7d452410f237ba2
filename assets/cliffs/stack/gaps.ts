import { hash, hashUnit, seededRandom } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Region } from '../../../engine/math/types.js';
import { grownBy } from '../../terrain/regions.js';
import type { StackContext } from './context.js';
import type { RockCover } from './cover.js';
import { fitRock } from './fit.js';
import { Plot } from './plot.js';
import { isSeated, type Rock } from './rock.js';
import { eachSpot, type Spot } from './spots.js';
import { across, along, bearing, between, dot, frameOf, scaled, unit } from './vector.js';

// Lengths are multiples of the depth.
const GAP_SPACING = 1.8;
const SHORTEST_FLAGSTONE = 3;
const LONGEST_FLAGSTONE = 5;
/** No rock reaches, or looks, farther from its spot. */
export const GAP_RADIUS = 5;
/** The cosine of the angle under which ground shows the tops of beds, rather than their edges. */
const PARALLEL_TO_BEDS = 0.9;
/** Gaps nearer to the edge of a face are left open, so that the rock frays out into the ground. */
const WELL_ON_FACE = 0.65;

/** A plate that lies on the ground, turned roughly square to the joints. */
function flagstone({ geology, forms, depth, style }: StackContext, ground: Plot, { id, point, normal }: Spot) {
  const random = seededRandom(id);
  const [dipward, bedNormal] = geology.frame;
  const broad = ground.broadNormal(point, normal, depth);
  const side = () => mix(SHORTEST_FLAGSTONE, LONGEST_FLAGSTONE, random()) * depth;
  const up = between(broad, scaled(bedNormal, Math.sign(dot(bedNormal, normal))), 0.3);
  const rock: Rock = {
    form: forms.filler[Math.floor(random() * forms.filler.length)],
    frame: frameOf(up, along(dipward, bearing(360 * random()), 0.2 + 0.6 * style.disorder)),
    centre: point,
    size: [side(), mix(1, 2, random()) * depth, side()],
    tint: geology.tintOf(geology.layerAt(dot(point, bedNormal))),
  };
  return isSeated(rock, ground, broad) ? rock : undefined;
}

/** A small block that stands as its neighbours do, between the layers' boundaries rather than on them. */
function chock(context: StackContext, ground: Plot, spot: Spot) {
  const { geology, depth, style } = context;
  const level = dot(spot.point, geology.frame[1]);
  const upright = style.bedThickness / (style.bedThickness + style.jointSpacing);
  const girth = mix(3, 4.4, hashUnit(spot.id, -4)) * depth;
  const site = {
    ...spot,
    column: spot.id,
    outward: unit(across(spot.normal, geology.frame[1])),
    layer: { ...geology.layerAt(level), low: level, high: level + upright * girth },
    width: (1 - upright) * girth,
  };
  return fitRock(context, ground, site, { role: 'filler', standOut: 0.4 * depth, sidesOnFace: 0 });
}

/** Rocks for the places on a face that the beds and joints left bare. */
export function gapRocks(context: StackContext, cover: RockCover, region: Region): Rock[] {
  const { surface, geology, depth, seed } = context;
  const scatter = { seed: hash(seed, 0, 3), spacing: GAP_SPACING * depth };
  const rocks: Rock[] = [];
  const fill = (spot: Spot) => {
    const { point, normal } = spot;
    // Ground that lies just behind the side of a rock is not bare.
    const isHidden = (lift: number) => cover.covers(along(point, normal, lift * depth));
    if (!(surface.cliffAt(point) >= WELL_ON_FACE) || isHidden(0.1) || isHidden(0.6)) return;
    const place = Math.abs(dot(normal, geology.frame[1])) > PARALLEL_TO_BEDS ? flagstone : chock;
    const rock = place(context, new Plot(surface, point, GAP_RADIUS * depth), spot);
    if (rock) rocks.push(rock);
  };
  surface.eachTriangle(grownBy(region, GAP_RADIUS * depth), (triangle) => eachSpot(triangle, scatter, fill));
  return rocks;
}
