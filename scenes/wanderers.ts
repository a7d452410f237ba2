import { vec3 } from 'gl-matrix';
import {
  type App,
  defineComponent,
  field,
  lookAt,
  type Material,
  Mesh,
  type MeshData,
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
  /** The ground that each agent starts with. Default: 12. */
  readonly squareMetresEach?: number;
  /** Default: a traveller. */
  readonly geometry?: MeshData;
  /** Agents wear these in turn. Default: four dull ones. */
  readonly coats?: readonly Material[];
  /** For its system, where a scene has several crowds. Default: crowd. */
  readonly name?: string;
}

/** As a share of the way. */
const STEP_BACK = 0.1;
const COATS: readonly Material[] = [
  { baseColor: [0.2, 0.025, 0.02], roughness: 0.9 },
  { baseColor: [0.17, 0.11, 0.06], roughness: 0.9 },
  { baseColor: [0.025, 0.07, 0.17], roughness: 0.9 },
  { baseColor: [0.42, 0.41, 0.4], roughness: 0.9 },
];

/** An agent that picks a new place whenever it reaches one, at the other end of its crowd's way. */
const Wanderer = defineComponent(
  'Wanderer',
  { crowd: field.object(''), end: field.integer(1) },
  { requires: [NavAgent] },
);

/** Spawns agents that wander, as soon as there is ground to walk on. */
export function addCrowd(app: App, options: CrowdOptions): void {
  const { count, around, toward = around, radius, squareMetresEach = 12 } = options;
  const { geometry = travellerMesh(), coats = COATS, name = 'crowd' } = options;
  const { world } = app;
  const navigation = world.resource(Navigation);
  const area = count * squareMetresEach;
  const within = Math.max(radius, Math.min(Math.sqrt(area), area / (2 * vec3.distance(around, toward))));
  const endedTrips = [world.reader(NavArrived), world.reader(NavFailed)];
  let spawned = false;
  let home: Vec3 | null = null;
  let seed = 0;

  /** A walkable point near the way, from 0 at its start to 1 at its end. */
  function somewhere(share: number): Vec3 | null {
    const onWay = navigation.nearestWalkable(vec3.lerp([0, 0, 0], around, toward, share));
    // The way may cross the top of a rock, from which there is no way down.
    if (share > 0 && onWay && home && !navigation.isConnected(home, onWay))
      return somewhere(Math.max(share - STEP_BACK, 0));
    return onWay && (navigation.randomPoint(onWay, { seed: seed++, within }) ?? onWay);
  }

  function spawnAgent(index: number): void {
    const position = somewhere(index / count);
    const target = somewhere(1);
    if (!(position && target)) return;
    world.spawn(
      Transform({ position, rotation: lookAt(position, [target[0], position[1], target[2]]) }),
      NavAgent({ target, speed: 3 + (index % 5) / 4, allowPartial: true }),
      Mesh({ geometry, material: coats[index % coats.length] }),
      Wanderer({ crowd: name }),
    );
  }

  app.addBackgroundWork(name, () => !spawned);
  app.addSystem('update', name, () => {
    // In a paged world, asking about the way is what has its map made.
    if (!spawned) navigation.isConnected(around, toward);
    if (!spawned && navigation.ready) {
      spawned = true;
      home = navigation.nearestWalkable(around);
      for (let index = 0; index < count; index++) spawnAgent(index);
    }
    for (const trips of endedTrips) {
      for (const { agent } of trips.read()) {
        if (!world.has(agent, Wanderer) || world.get(agent, Wanderer).crowd !== name) continue;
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
