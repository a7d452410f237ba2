import { type MeshData, meshFromArrays, type Vec2, type Vec3 } from 'scarp';

/** A piece of wall, in metres, with an opening of this `span` whose curve starts at the height `spring`. */
export interface Arch {
  readonly size: Vec3;
  readonly span: number;
  readonly spring: number;
}

const STEPS = 12;
/** Each side's radius, in half spans. Above 1, the two meet in a point. */
const POINTEDNESS = 1.3;

/** The opening's edge from its right foot, over the top, to its left foot. */
function openingOf({ span, spring }: Arch): Vec2[] {
  const radius = (POINTEDNESS * span) / 2;
  const apex = Math.acos(1 - 1 / POINTEDNESS);
  const curve = Array.from({ length: STEPS + 1 }, (_, step): Vec2 => {
    const angle = (apex * step) / STEPS;
    return [span / 2 - radius * (1 - Math.cos(angle)), spring + radius * Math.sin(angle)];
  });
  const right: Vec2[] = [[span / 2, 0], ...curve];
  return [...right, ...right.map(([x, y]): Vec2 => [-x, y]).reverse()];
}

/** A wall with a pointed arch through it along Z. It stands on the origin. */
export function archMesh(arch: Arch): MeshData {
  const [width, height, thickness] = arch.size;
  const opening = openingOf(arch);
  const positions: number[] = [];
  const quad = (...corners: Vec3[]): void => {
    for (const corner of [0, 1, 2, 0, 2, 3]) positions.push(...corners[corner]);
  };
  const front = ([x, y]: Vec2): Vec3 => [x, y, thickness / 2];
  const back = ([x, y]: Vec2): Vec3 => [x, y, -thickness / 2];
  // biome-ignore format: anticlockwise from the front
  const outline: Vec2[] = [[-width / 2, 0], ...opening.toReversed(), [width / 2, 0], [width / 2, height], [-width / 2, height]];
  for (const [index, from] of outline.entries()) {
    const to = outline[(index + 1) % outline.length];
    quad(front(from), back(from), back(to), front(to));
    if (to[0] <= from[0]) continue;
    // Each edge that runs to the right has wall above it, up to the top.
    const strip: Vec2[] = [from, to, [to[0], height], [from[0], height]];
    quad(...strip.map(front));
    quad(...strip.toReversed().map(back));
  }
  return meshFromArrays({ positions });
}
