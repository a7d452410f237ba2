import { vec3 } from 'gl-matrix';
import { Camera, cameraArea, drawnCameras } from '../../components/camera.js';
import { lampReach } from '../../components/lamp-reach.js';
import { AreaLight, DirectionalLight, PointLight, SpotLight } from '../../components/lights.js';
import { ReflectionProbeVolume } from '../../components/probe.js';
import { RenderSettings } from '../../components/render-settings.js';
import { sunOf } from '../../components/sun.js';
import { WorldMatrices } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';

/** Views are taken to be this much wider than they are, so that what a turn brings in has seldom to be caught up. */
const MARGIN = 1.1;
/** What a metre covers at a distance of a metre, in the finest probe: half of a face. */
const PROBE_PIXELS = 128;
/** The renderer keeps at most 16 probes, the nearest, and is slow to swap them. */
const NEAREST_PROBES = 24;
/** A shadow, or an image in a probe, that is less than this across shows no pose. */
const LEAST_PIXELS = 1;
const PLANES = 5;

/** A sphere in the world. Fractions travel in it, since those that are passed or returned are allocated. */
export interface Sighting {
  x: number;
  y: number;
  z: number;
  radius: number;
  /** The most pixels across that it or its shadow may be, in any view: 0 if it is in none. */
  pixels: number;
}

interface View {
  /** The sides, and last the plane of the eye. Each is an inward unit normal and an offset. */
  readonly planes: Float64Array;
  /** How fast a shadow approaches the inside of each plane, along its length. With no shadows, they are 0. */
  readonly approaches: Float64Array;
  readonly perspective: boolean;
  /** What a metre covers, at a distance of a metre. */
  readonly pixels: number;
  readonly origin: vec3;
}

/** How a shadow stretches away from its caster: for so many metres, and widening by this share with each. */
interface Sweep {
  length: number;
  widening: number;
}

const SUNS_SHADOW: Sweep = { length: Number.MAX_VALUE, widening: 0 };

/** The lamps that cast shadows into a view. */
interface LampsInView {
  /** Its `approaches` are set for each lamp and sphere, as is the sweep. */
  readonly view: View;
  readonly sweep: Sweep;
  /** For each: its position, then its reach. */
  readonly lamps: Float64Array;
  /** The box round all that they reach. */
  readonly min: number[];
  readonly max: number[];
}

/** All that can show a model in this frame: cameras, directly or by a shadow, and reflection probes. */
export class Viewers {
  readonly #views: View[];
  readonly #probeEyes: Float64Array;
  readonly #lamps: LampsInView[];

  /** Call it once the frame's matrices are made. */
  constructor(world: World) {
    const { shadows, probes, renderScale } = world.resource(RenderSettings);
    const sun = sunOf(world);
    const casts = shadows && sun !== undefined && world.columns(DirectionalLight).castShadow[sun] === 1;
    const shadow = casts ? forwardOf(world, sun) : vec3.create();
    this.#views = drawnCameras(world).map((camera) => viewOf(world, camera, shadow, Math.max(1, renderScale)));
    this.#lamps = shadows ? this.#views.flatMap((view) => lampsIn(world, view) ?? []) : [];
    this.#probeEyes = new Float64Array(probes ? this.#views.flatMap(({ origin }) => probeEyesNear(world, origin)) : []);
  }

  get hasCamera(): boolean {
    return this.#views.length > 0;
  }

  measure(sphere: Sighting): void {
    sphere.pixels = 0;
    for (const view of this.#views) measureInView(view, sphere, SUNS_SHADOW);
    if (sphere.pixels === 0) for (const lamps of this.#lamps) measureByLamps(lamps, sphere);
    const eyes = this.#probeEyes;
    let nearest = Infinity;
    for (let at = 0; at < eyes.length; at += 3) {
      nearest = Math.min(
        nearest,
        (sphere.x - eyes[at]) ** 2 + (sphere.y - eyes[at + 1]) ** 2 + (sphere.z - eyes[at + 2]) ** 2,
      );
    }
    const pixels = (2 * sphere.radius * PROBE_PIXELS) / Math.sqrt(nearest);
    if (pixels >= LEAST_PIXELS) sphere.pixels = Math.max(sphere.pixels, pixels);
  }
}

/** Sweeps the sphere along its shadow, and clips that line to the view. What is left nearest the eye gives the size. */
function measureInView({ planes, approaches, perspective, pixels }: View, sphere: Sighting, sweep: Sweep): void {
  let enters = 0;
  let leaves = sweep.length;
  let inside = 0;
  for (let plane = 0; plane < PLANES; plane++) {
    const at = 4 * plane;
    inside =
      planes[at] * sphere.x + planes[at + 1] * sphere.y + planes[at + 2] * sphere.z + planes[at + 3] + sphere.radius;
    const approach = approaches[plane];
    if (inside < 0 && approach <= 0) return;
    if (inside < 0) enters = Math.max(enters, -inside / approach);
    else if (approach < 0) leaves = Math.min(leaves, -inside / approach);
    if (enters > leaves) return;
  }
  const deepening = approaches[PLANES - 1];
  const depth = inside - 2 * sphere.radius + deepening * (deepening < 0 ? leaves : enters);
  const across =
    (2 * sphere.radius * (1 + sweep.widening * enters) * pixels) / (perspective ? Math.max(depth, 1e-9) : 1);
  if (enters === 0 || !(across < LEAST_PIXELS)) sphere.pixels = Math.max(sphere.pixels, across);
}

function measureByLamps({ view, sweep, lamps, min, max }: LampsInView, sphere: Sighting): void {
  const { x, y, z, radius } = sphere;
  if (Math.max(min[0] - x, x - max[0], min[1] - y, y - max[1], min[2] - z, z - max[2]) > radius) return;
  const { planes, approaches } = view;
  for (let at = 0; at < lamps.length; at += 4) {
    const awayX = x - lamps[at];
    const awayY = y - lamps[at + 1];
    const awayZ = z - lamps[at + 2];
    const distanceSquared = awayX * awayX + awayY * awayY + awayZ * awayZ;
    if (distanceSquared > (lamps[at + 3] + radius) ** 2) continue;
    const distance = Math.max(Math.sqrt(distanceSquared), radius);
    // A sphere that holds the lamp shades every way.
    const spread = radius / Math.sqrt(Math.max(distanceSquared - radius * radius, 1e-12));
    for (let plane = 0; plane < PLANES; plane++) {
      const towards = planes[4 * plane] * awayX + planes[4 * plane + 1] * awayY + planes[4 * plane + 2] * awayZ;
      approaches[plane] = towards / distance + spread;
    }
    sweep.length = lamps[at + 3] + radius - distance;
    sweep.widening = 1 / distance;
    measureInView(view, sphere, sweep);
  }
}

function lampsIn(world: World, view: View): LampsInView | undefined {
  const { exposure } = world.resource(RenderSettings);
  const { matrices } = world.resource(WorldMatrices);
  const { planes } = view;
  const lamps: number[] = [];
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (const kind of [PointLight, SpotLight, AreaLight] as (typeof PointLight)[]) {
    const columns = world.columns(kind);
    for (const entity of world.query(kind)) {
      const reach = columns.castShadow[entity] ? lampReach(columns, entity, exposure) : 0;
      const place = [matrices[16 * entity + 12], matrices[16 * entity + 13], matrices[16 * entity + 14]];
      let isSeen = reach > 0;
      for (let at = 0; at < planes.length && isSeen; at += 4) {
        isSeen =
          planes[at] * place[0] + planes[at + 1] * place[1] + planes[at + 2] * place[2] + planes[at + 3] > -reach;
      }
      if (!isSeen) continue;
      lamps.push(...place, reach);
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], place[axis] - reach);
        max[axis] = Math.max(max[axis], place[axis] + reach);
      }
    }
  }
  if (lamps.length === 0) return undefined;
  const own = { ...view, approaches: new Float64Array(PLANES) };
  return { view: own, sweep: { ...SUNS_SHADOW }, lamps: new Float64Array(lamps), min, max };
}

function columnOf(world: World, entity: Entity, index: number): vec3 {
  return world.resource(WorldMatrices).matrices.slice(16 * entity + 4 * index, 16 * entity + 4 * index + 3);
}

function forwardOf(world: World, entity: Entity): vec3 {
  return vec3.normalize([0, 0, 0], vec3.negate([0, 0, 0], columnOf(world, entity, 2)));
}

function viewOf(world: World, camera: Entity, shadow: vec3, renderScale: number): View {
  const { projection, fieldOfView, viewHeight } = world.get(camera, Camera);
  const { width, height } = cameraArea(world, camera);
  const perspective = projection === 'perspective';
  const halfHeight = perspective ? Math.tan((fieldOfView * RADIANS_PER_DEGREE) / 2) : viewHeight / 2;
  const origin = columnOf(world, camera, 3);
  const forward = forwardOf(world, camera);
  const right = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], forward, columnOf(world, camera, 1)));
  const up = vec3.cross([0, 0, 0], right, forward);

  const planes = new Float64Array(4 * PLANES);
  const approaches = new Float64Array(PLANES);
  for (let plane = 0; plane < PLANES; plane++) {
    const isSide = plane < PLANES - 1;
    const half = isSide ? MARGIN * halfHeight * (plane < 2 ? width / height : 1) : 0;
    const normal = isSide ? vec3.scale([0, 0, 0], plane < 2 ? right : up, plane % 2 ? 1 : -1) : forward;
    if (perspective) vec3.normalize(normal, vec3.scaleAndAdd(normal, normal, forward, half));
    planes.set(normal, 4 * plane);
    planes[4 * plane + 3] = (perspective ? 0 : half) - vec3.dot(normal, origin);
    approaches[plane] = vec3.dot(normal, shadow);
  }
  return { planes, approaches, perspective, origin, pixels: (renderScale * height) / (2 * halfHeight) };
}

/** Where the cube maps of the volumes nearest to a camera are seen from, as one run of numbers. */
function probeEyesNear(world: World, camera: vec3): number[] {
  const { size, captureOffset } = world.columns(ReflectionProbeVolume);
  const volumes = Array.from(world.query(ReflectionProbeVolume), (volume) => {
    const eye = columnOf(world, volume, 3);
    const toCentre = vec3.subtract([0, 0, 0], eye, camera);
    const gaps = [0, 1, 2].map((index) => {
      const axis = vec3.normalize([0, 0, 0], columnOf(world, volume, index));
      vec3.scaleAndAdd(eye, eye, axis, captureOffset[3 * volume + index]);
      return Math.max(0, Math.abs(vec3.dot(toCentre, axis)) - size[3 * volume + index] / 2);
    });
    return { eye, distance: Math.hypot(...gaps) };
  });
  volumes.sort((a, b) => a.distance - b.distance);
  return volumes.slice(0, NEAREST_PROBES).flatMap(({ eye }) => [eye[0], eye[1], eye[2]]);
}
