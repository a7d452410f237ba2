// The art of the layer `plants` where no picture is made: in workers, on a server, and in a baked world's files.
import type { InstanceShape } from '../geometry/instances.js';
import type { Material } from '../geometry/material.js';
import type { Art, ArtLibrary } from '../world/layers/layer.js';
import type { PlantKind } from './placement.js';
import { PlantBuilder, type Ring } from './plant-mesh.js';

export const farArtOf = (name: string): string => `${name} (far)`;
export const ledgeArtOf = (name: string): string => `${name} (ledge)`;
const trunkArtOf = (name: string): string => `${name} (trunk)`;

const PLAIN: Material = { name: 'plant', baseColor: [0.04, 0.075, 0.025], roughness: 0.9 };
/** The share of a tree's height that is solid. */
const SOLID_SHARE = 0.6;
const SIDES = 6;

/** Rings are heights and radii. */
function turnedShapes({ variants }: PlantKind, profile: readonly (readonly [number, number])[]): InstanceShape[] {
  const builder = new PlantBuilder();
  builder.tube(
    profile.map(([y, radius]): Ring => ({ at: [0, y, 0], radius })),
    SIDES,
    { facing: [1, 0, 0] },
  );
  const { positions, normals, indices } = builder.finish(1);
  return Array.from({ length: variants }, () => ({ levels: [{ mesh: { positions, normals, indices }, error: 0 }] }));
}

/** What one kind is drawn with: up close, and in the chunks that are thinned. */
export type PlantLooks = Readonly<Record<'near' | 'far', Pick<Art, 'shapes' | 'material'>>>;

function plainLooks(kind: PlantKind): PlantLooks {
  const { trunk, spread } = kind;
  const shapes = turnedShapes(kind, [
    [-0.05, trunk],
    [0.2, trunk],
    [0.35, spread],
    [1, 0],
  ]);
  return { near: { shapes, material: PLAIN }, far: { shapes, material: PLAIN } };
}

export function standInsOf(
  kinds: readonly PlantKind[],
  looksOf: (kind: PlantKind) => PlantLooks = plainLooks,
): ArtLibrary {
  const entries = kinds.flatMap((kind): [string, Art][] => {
    const { name, trunk } = kind;
    const { near, far } = looksOf(kind);
    const solid = turnedShapes(kind, [
      [-0.05, 1.1 * trunk],
      [SOLID_SHARE, 0.7 * trunk],
      [SOLID_SHARE + trunk, 0],
    ]);
    return [
      [name, { ...near, collider: trunk > 0 ? trunkArtOf(name) : null }],
      [farArtOf(name), { ...far, collider: null }],
      [ledgeArtOf(name), { ...near, collider: null }],
      [trunkArtOf(name), { shapes: solid, material: PLAIN }],
    ];
  });
  return Object.fromEntries(entries);
}
