import {
  type App,
  defineComponent,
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
  /** In metres. It grows for a large crowd. */
  readonly radius: number;
}

const SQUARE_METRES_EACH = 12;
const COATS: readonly Material[] = [
  { baseColor: [0.42, 0.035, 0.025], roughness: 0.9 },
  { baseColor: [0.5, 0.42, 0.3], roughness: 0.9 },
  { baseColor: [0.03, 0.09, 0.2], roughness: 0.9 },
  { baseColor: [0.62, 0.58, 0.5], roughness: 0.9 },
];

/** An agent that picks a new place whenever it reaches one. */
const Wanderer = defineComponent('Wanderer', {}, { requires: [NavAgent] });

/** Spawns agents that wander, as soon as there is ground to walk on. */
export function addCrowd(app: App, { count, around, radius }: CrowdOptions): void {
  const { world } = app;
  const navigation = world.resource(Navigation);
  const within = Math.max(radius, Math.sqrt(count * SQUARE_METRES_EACH));
  const geometry = travellerMesh();
  const endedTrips = [world.reader(NavArrived), world.reader(NavFailed)];
  let home: Vec3 | null | undefined;
  let seed = 0;
  const somewhere = (): Vec3 | null => (home ? navigation.randomPoint(home, { seed: seed++, within }) : null);

  app.addBackgroundWork('crowd', () => home === undefined);
  app.addSystem('update', 'crowd', () => {
    if (home === undefined && navigation.ready) {
      home = navigation.nearestWalkable(around);
      for (let i = 0; home && i < count; i++) {
        world.spawn(
          Transform({ position: somewhere() ?? home }),
          NavAgent({ target: somewhere(), speed: 3 + (i % 5) / 4, allowPartial: true }),
          Mesh({ geometry, material: COATS[i % COATS.length] }),
          Wanderer(),
        );
      }
    }
    for (const trips of endedTrips) {
      for (const { agent } of trips.read()) {
        if (world.has(agent, Wanderer)) world.set(agent, NavAgent, { target: somewhere() });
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
