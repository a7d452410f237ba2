import { vec3 } from 'gl-matrix';
import {
  type App,
  defineComponent,
  field,
  lookAt,
  type Material,
  Mesh,
  NavAgent,
  NavArrived,
  NavFailed,
  Navigation,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { travellerMesh } from './props/traveller.js';

export interface CrowdOptions {
  readonly count: number;
  /** The crowd gathers on the walkable ground nearest to this. */
  readonly around: Vec3;
  /** With this, it is a caravan: it is strung out along the way here, and walks to and fro. */
  readonly toward?: Vec3;
  /** In metres. It grows for a large crowd. */
  readonly radius: number;
}

const SQUARE_METRES_EACH = 12;
const COATS: readonly Material[] = [
  { baseColor: [0.2, 0.025, 0.02], roughness: 0.9 },
  { baseColor: [0.17, 0.11, 0.06], roughness: 0.9 },
  { baseColor: [0.025, 0.07, 0.17], roughness: 0.9 },
  { baseColor: [0.42, 0.41, 0.4], roughness: 0.9 },
];

/** An agent that picks a new place whenever it reaches one, at the other end of its crowd's way. */
const Wanderer = defineComponent('Wanderer', { end: field.integer(1) }, { requires: [NavAgent] });

/** Spawns agents that wander, as soon as there is ground to walk on. */
export function addCrowd(app: App, { count, around, toward = around, radius }: CrowdOptions): void {
  const { world } = app;
  const navigation = world.resource(Navigation);
  const area = count * SQUARE_METRES_EACH;
  const within = Math.max(radius, Math.min(Math.sqrt(area), area / (2 * vec3.distance(around, toward))));
  const geometry = travellerMesh();
  const endedTrips = [world.reader(NavArrived), world.reader(NavFailed)];
  let spawned = false;
  let seed = 0;

  /** A walkable point near the way, from 0 at its start to 1 at its end. */
  function somewhere(share: number): Vec3 | null {
    const onWay = navigation.nearestWalkable(vec3.lerp([0, 0, 0], around, toward, share));
    return onWay && (navigation.randomPoint(onWay, { seed: seed++, within }) ?? onWay);
  }

  function spawnAgent(index: number): void {
    const position = somewhere(index / count);
    const target = somewhere(1);
    if (!(position && target)) return;
    world.spawn(
      Transform({ position, rotation: lookAt(position, [target[0], position[1], target[2]]) }),
      NavAgent({ target, speed: 3 + (index % 5) / 4, allowPartial: true }),
      Mesh({ geometry, material: COATS[index % COATS.length] }),
      Wanderer(),
    );
  }

  app.addBackgroundWork('crowd', () => !spawned);
  app.addSystem('update', 'crowd', () => {
    if (!spawned && navigation.ready) {
      spawned = true;
      for (let index = 0; index < count; index++) spawnAgent(index);
    }
    for (const trips of endedTrips) {
      for (const { agent } of trips.read()) {
        if (!world.has(agent, Wanderer)) continue;
        const end = 1 - world.get(agent, Wanderer).end;
        world.set(agent, Wanderer, { end });
        world.set(agent, NavAgent, { target: somewhere(end) });
      }
    }
  });
}

/** Sends every agent to a point, or as near as it can get, to stay. */
export function sendCrowd(world: World, target: Vec3): void {
  for (const agent of world.query(NavAgent)) {
    world.remove(agent, Wanderer);
    world.set(agent, NavAgent, { target, allowPartial: true });
  }
}
