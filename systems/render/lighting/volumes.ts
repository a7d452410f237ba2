import { mat4, vec3 } from 'gl-matrix';
import { CaptureProbe, ReflectionProbeVolume, SceneryChanged } from '../../../components/probe.js';
import { WorldMatrices } from '../../../components/transform.js';
import type { Values } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';

/** A first capture is lit by nothing but lights. The second is lit by the first, so glossy things are not black in it. */
const FIRST_CAPTURES = 2;
/** A resident volume counts as this much nearer, so that two at one distance do not keep swapping. */
const RESIDENT_BIAS = 0.8;
/** Among equal priorities, a box with this many times the volume of another ranks below it. */
const NESTING_RATIO = 2;

export class Volume {
  values!: Values<typeof ReflectionProbeVolume.schema>;
  /** From the box's own space to the world's, without scale. */
  readonly matrix = new Float64Array(16);
  readonly inverse = new Float64Array(16);
  /** Where the cube is to be seen from. */
  readonly eye = new Float64Array(3);
  /** Where the cube that it holds was seen from, or undefined while it holds none. */
  capturedFrom: Readonly<vec3> | undefined;
  /** Its cube in the environment, or 0 when it is not resident. */
  cube = 0;
  capturesOwed = 0;
  /** Captures that are wanted since the light changed. Nothing waits for them. */
  refreshes = 0;
  /** Whether it has been asked for, and so needs a capture whenever it becomes resident. */
  requested = false;
  /** From the camera to the box. */
  distance = 0;
  /** Orders volumes by how long they have waited for a capture. */
  lastTurn = 0;

  get cubicMetres(): number {
    const [x, y, z] = this.values.size;
    return Math.abs(x * y * z);
  }

  /** Asks for another capture, unless it is one that waits to be asked. */
  outdate(): void {
    if (this.values.capture !== 'request') this.capturesOwed ||= 1;
  }

  overlaps({ minX, minZ, maxX, maxZ }: Region): boolean {
    const { matrix } = this;
    const reach = (row: number): number =>
      this.values.size.reduce(
        (sum, side, axis) => sum + Math.abs(matrix[4 * axis + row] * side) / 2,
        this.values.blend,
      );
    const [x, z] = [matrix[12], matrix[14]];
    return x + reach(0) >= minX && x - reach(0) <= maxX && z + reach(2) >= minZ && z - reach(2) <= maxZ;
  }
}

const scratch = new Float64Array(3);

/**
 * Keeps a matrix's position and the directions of its axes. One that is flattened has no directions, and is left unturned.
 * gl-matrix's `getRotation` is wrong for a matrix that is stretched or mirrored.
 */
function removeScale(out: Float64Array, matrix: Float64Array): void {
  const [x, y, z] = [0, 4, 8].map((column) => out.subarray(column, column + 3));
  mat4.identity(out);
  vec3.cross(scratch, matrix.subarray(0, 3), matrix.subarray(4, 7));
  if (vec3.length(scratch) > 0) {
    vec3.normalize(x, matrix.subarray(0, 3));
    vec3.normalize(z, vec3.scale(scratch, scratch, Math.sign(vec3.dot(scratch, matrix.subarray(8, 11))) || 1));
    vec3.normalize(y, vec3.cross(y, scratch, x));
    if (vec3.dot(y, matrix.subarray(4, 7)) < 0) vec3.negate(y, y);
  }
  out.set(matrix.subarray(12, 15), 12);
}

/** A world's probe volumes: which are resident, which need capturing, and in what order a pixel asks them. */
export class Volumes {
  /** Nearest first. */
  resident: Volume[] = [];
  readonly #world: World;
  readonly #all = new Map<Entity, Volume>();
  readonly #unsubscribers: (() => void)[];
  readonly #requests;
  readonly #changes;

  constructor(world: World) {
    this.#world = world;
    this.#requests = world.reader(CaptureProbe);
    this.#changes = world.reader(SceneryChanged);
    const forget = world.onRemove(ReflectionProbeVolume, (entity) => this.#all.delete(entity));
    this.#unsubscribers = [forget, this.#requests.close, this.#changes.close];
  }

  get count(): number {
    return this.#all.size;
  }

  read(): void {
    for (const entity of this.#world.query(ReflectionProbeVolume)) this.#readVolume(entity);
    for (const { region } of this.#changes.read()) {
      for (const volume of this.#all.values()) if (volume.overlaps(region)) volume.outdate();
    }
    for (const { entity: wanted } of this.#requests.read()) {
      for (const [entity, volume] of this.#all) {
        if (wanted !== undefined && wanted !== entity && wanted !== this.#world.handle(entity)) continue;
        volume.requested = true;
        volume.capturesOwed ||= volume.capturedFrom ? 1 : FIRST_CAPTURES;
      }
    }
  }

  /** Gives cubes 1 to `capacity` to the volumes nearest the camera. With 0, all are evicted. */
  chooseResidents(camera: Readonly<vec3>, capacity: number): void {
    const wanted = [...this.#all.values()].filter(({ values, requested }) => values.capture !== 'request' || requested);
    for (const volume of wanted) {
      vec3.transformMat4(scratch, camera, volume.inverse);
      const [x, y, z] = volume.values.size.map((side, axis) => Math.max(Math.abs(scratch[axis]) - side / 2, 0));
      // The distance to the centre settles ties among boxes that the camera is in.
      volume.distance = (Math.hypot(x, y, z) + 1e-3 * vec3.length(scratch)) * (volume.cube ? RESIDENT_BIAS : 1);
    }
    const chosen = wanted.sort((a, b) => a.distance - b.distance).slice(0, capacity);
    for (const volume of this.resident) {
      if (!chosen.includes(volume)) Object.assign(volume, { cube: 0, capturedFrom: undefined });
    }
    for (const volume of chosen) {
      if (volume.cube) continue;
      let cube = 1;
      while (chosen.some((other) => other.cube === cube)) cube++;
      Object.assign(volume, { cube, capturesOwed: FIRST_CAPTURES });
    }
    this.resident = chosen;
  }

  /**
   * The volumes that can answer, in ranks from the first asked to the last. Those of one rank mix. For a capture, those
   * that hold nothing yet come last and answer black: the sky would leak into a closed room.
   */
  ranks(forCapture: boolean): Volume[][] {
    const usable = this.resident.filter((volume) => volume.capturedFrom);
    const empty = this.resident.filter((volume) => !volume.capturedFrom);
    usable.sort((a, b) => b.values.priority - a.values.priority || a.cubicMetres - b.cubicMetres);
    const ranks: Volume[][] = [];
    for (const volume of usable) {
      const rank = ranks.at(-1);
      const joins =
        rank?.[0].values.priority === volume.values.priority &&
        volume.cubicMetres < NESTING_RATIO * rank[0].cubicMetres;
      if (joins) rank.push(volume);
      else ranks.push([volume]);
    }
    return forCapture && empty.length > 0 ? [...ranks, empty] : ranks;
  }

  detach(): void {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
  }

  #readVolume(entity: Entity): void {
    const volume = this.#all.get(entity) ?? new Volume();
    this.#all.set(entity, volume);
    volume.values = this.#world.get(entity, ReflectionProbeVolume);
    const matrix = this.#world.resource(WorldMatrices).matrices.subarray(16 * entity, 16 * entity + 16);
    removeScale(volume.matrix, matrix);
    mat4.invert(volume.inverse, volume.matrix);
    vec3.transformMat4(scratch, volume.values.captureOffset, volume.matrix);
    if (!vec3.exactEquals(scratch, volume.eye)) volume.outdate();
    volume.eye.set(scratch);
  }
}
