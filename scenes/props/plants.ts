import { vec3 } from 'gl-matrix';
import { type InstanceShape, type Material, type MeshData, meshFromArrays, seededRandom, type Vec3 } from 'scarp';

/** Vertex colours and tints give plants their colour. */
export const FOLIAGE: Material = { name: 'foliage', roughness: 0.9 };

const BARK: Vec3 = [0.07, 0.05, 0.035];
const LEAF: Vec3 = [0.13, 0.17, 0.04];
const STRAW: Vec3 = [0.17, 0.17, 0.05];
/** Each level of detail keeps this share of the pieces, and enlarges them to cover as much. */
const THINNING = [1, 1 / 4, 1 / 16, 1 / 48];

type Random = () => number;

interface Blade {
  readonly corners: readonly [Vec3, Vec3, Vec3];
  /** A plant shades as one soft mass, so this points out of the mass and not off the blade. */
  readonly normal: Vec3;
  readonly color: Vec3;
}

const along = (from: Vec3, direction: Vec3, distance: number): Vec3 => [
  from[0] + distance * direction[0],
  from[1] + distance * direction[1],
  from[2] + distance * direction[2],
];
const shaded = (color: Vec3, light: number): Vec3 => along([0, 0, 0], color, light);

function anyDirection(random: Random): Vec3 {
  const turn = 2 * Math.PI * random();
  const rise = 2 * random() - 1;
  const flat = Math.sqrt(1 - rise * rise);
  return [flat * Math.cos(turn), rise, flat * Math.sin(turn)];
}

/** Both sides of each blade, with one normal. A double-sided material would turn the normal over on the back. */
function meshOf(blades: readonly Blade[]): MeshData {
  return meshFromArrays({
    positions: blades.flatMap(({ corners }) => corners.flat()),
    normals: blades.flatMap(({ normal }) => [normal, normal, normal].flat()),
    colors: blades.flatMap(({ color }) => [...color, 1, ...color, 1, ...color, 1]),
    indices: blades.flatMap((_, blade) => [0, 1, 2, 2, 1, 0].map((corner) => 3 * blade + corner)),
  });
}

function limb(to: Vec3, width: number, random: Random): Blade {
  const across = anyDirection(random);
  const foot: Vec3 = [0, -0.1, 0];
  return { corners: [along(foot, across, width), along(foot, across, -width), to], normal: [0, 1, 0], color: BARK };
}

function leaf(clump: Vec3, spread: number, size: number, random: Random): Blade {
  const outward = anyDirection(random);
  const middle = along(clump, outward, spread * Math.cbrt(random()));
  const corner = (): Vec3 => along(middle, anyDirection(random), size);
  const depthInCrown = Math.min(vec3.length(middle), 1);
  return {
    corners: [corner(), corner(), corner()],
    normal: along(along([0, 0.3, 0], outward, 0.7), middle, 1),
    color: shaded(LEAF, (0.25 + 0.75 * depthInCrown) * (0.75 + 0.5 * random())),
  };
}

export interface Habit {
  /** The height of the crown's middle, as a share of the plant's. */
  readonly trunk: number;
  readonly leaves: number;
  readonly leafSize: number;
}

/** A bush or a tree about 1 m tall: clumps of leaves on bare limbs. */
export function leafyShape(seed: number, { trunk, leaves, leafSize }: Habit): InstanceShape {
  const random = seededRandom(seed);
  const clumps = Array.from({ length: 16 }, () => along([0, trunk, 0], anyDirection(random), 0.2 + 0.24 * random()));
  const limbs = clumps.map((clump) => limb(clump, 0.022, random));
  const levels = THINNING.map((share) => {
    const size = leafSize / Math.sqrt(share);
    const crown = Array.from({ length: leaves * share }, (_, index) =>
      leaf(clumps[index % clumps.length], 0.19, size, random),
    );
    return {
      mesh: meshOf([...limbs.slice(0, Math.ceil(limbs.length * Math.sqrt(share))), ...crown]),
      error: (size - leafSize) / 2,
    };
  });
  return { levels };
}

/** A tuft of grass about 1 m tall. */
export function tuftShape(seed: number): InstanceShape {
  const random = seededRandom(seed);
  const levels = THINNING.slice(0, 3).map((share) => {
    const width = 0.012 / share;
    const blades = Array.from({ length: 80 * share }, (): Blade => {
      const [x, , z] = anyDirection(random);
      const root: Vec3 = [0.2 * x, -0.05, 0.2 * z];
      const tip: Vec3 = [0.7 * x, 0.5 + 0.5 * random(), 0.7 * z];
      const across = anyDirection(random);
      const corners = [along(root, across, width), along(root, across, -width), tip] as const;
      return { corners, normal: [x, 0.8, z], color: shaded(STRAW, 0.6 + 0.6 * random()) };
    });
    return { mesh: meshOf(blades), error: (width - 0.012) / 2 };
  });
  return { levels };
}
