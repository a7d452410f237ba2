import { grownBy } from '../../../assets/terrain/regions.js';
import { drawnCameras } from '../../../components/camera.js';
import { Ground } from '../../../components/ground.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { Sketch, type Stroke } from './sketch.js';
import { NavigationState } from './state.js';

/** The view moves in steps of this share of its reach, so that its lines are seldom made again. */
const STEP_SHARE = 0.25;

/** What `drawNavigation` draws with. The `DebugLines` resource is one. */
export interface NavigationPen {
  line(from: Vec3, to: Vec3, style: { readonly color: Vec3; readonly width: number; readonly onTop?: boolean }): void;
}

/** What `drawNavigation` shows. */
export interface NavigationView {
  /** The middle of the view. Default: the ground that the camera looks at. */
  readonly around?: Vec3;
  /** How far it reaches along x and z, up to 500 m. Default: 40. */
  readonly within?: number;
  /** Whose costs are shown. Default: those of an agent with no `kind`. */
  readonly kind?: string;
  /** Each is shown unless it is false. */
  readonly surfaces?: boolean;
  readonly links?: boolean;
  readonly fields?: boolean;
}

const drawn = new WeakMap<World, { readonly inputs: unknown[]; readonly strokes: readonly Stroke[] }>();

/**
 * Draws where agents can walk, for one frame: floors outlined in white and hatched by cost, from blue through green to
 * red, links in magenta, and flow fields as yellow arrows.
 */
export function drawNavigation(world: World, pen: NavigationPen, view: NavigationView = {}): void {
  const state = world.resource(NavigationState);
  const { boolean } = is;
  const rules = { around: is.vector(3), within: is.number({ above: 0, max: 500 }), kind: is.choice(state.kinds) };
  check(
    'drawNavigation()',
    view,
    is.object<NavigationView>({ ...rules, surfaces: boolean, links: boolean, fields: boolean }),
  );
  const surface = state.surface();
  if (!surface) return;
  const { around = lookedAt(world), within = 40, kind = '', surfaces = true, links = true, fields = true } = view;
  const [x, z] = [around[0], around[2]].map((place) => Math.round(place / (STEP_SHARE * within)) * STEP_SHARE * within);
  const flows = fields ? state.fields().flatMap(({ data }) => data ?? []) : [];
  const inputs = [surface, surface.version, x, z, within, kind, surfaces, links, ...flows];
  let last = drawn.get(world);
  if (last?.inputs.length !== inputs.length || last.inputs.some((input, at) => input !== inputs[at])) {
    const sketch = new Sketch(surface, grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, within));
    if (surfaces) sketch.addFloors(surface.costTables[state.kinds.indexOf(kind)]);
    for (const link of links ? surface.links.values() : []) sketch.addLink(link);
    for (const flow of flows) sketch.addField(flow);
    last = { inputs, strokes: sketch.strokes };
    drawn.set(world, last);
  }
  for (const { from, to, style } of last.strokes) pen.line(from, to, style);
}

/** With no terrain in sight, it is where the camera's axis meets y = 0, or else the camera's own place. */
function lookedAt(world: World): Vec3 {
  const [camera] = drawnCameras(world);
  if (camera === undefined) return [0, 0, 0];
  const matrix = worldMatrixOf(world, camera);
  const origin: Vec3 = [matrix[12], matrix[13], matrix[14]];
  const direction: Vec3 = [-matrix[8], -matrix[9], -matrix[10]];
  const ground = world.resource(Ground);
  const along = !ground.grid && direction[1] < 0 ? Math.max(0, -origin[1] / direction[1]) : 0;
  return (
    ground.raycast({ origin, direction })?.point ?? [
      origin[0] + along * direction[0],
      0,
      origin[2] + along * direction[2],
    ]
  );
}
