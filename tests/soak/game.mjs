// A game that never rests: the camera travels, things come and go, agents change their minds, and the ground is edited.
import {
  boxMesh,
  Camera,
  CliffPatch,
  Collider,
  DirectionalLight,
  lookAt,
  Mesh,
  NavAgent,
  Navigation,
  NavObstacle,
  PointLight,
  ReflectionProbeVolume,
  RigidBody,
  Sky,
  seededRandom,
  Transform,
} from 'scarp';
import { Streaming } from 'scarp/streaming';
import { butteCountry } from '../bench/worlds.mjs';

export const FIELD = butteCountry({ samples: 385, cellSize: 4, spacing: 1024 });
/** The butte that is whole, and the quarter of one in the far corner, along both x and z. */
const BUTTES_METRES = [512, 1536];
/** Agents live beside the butte, where edits and obstacles get in their way. */
const HOME = [360, 0, 512];
const HOME_METRES = 70;
const AGENTS = 60;
const PROPS = 12;
const MOUND = { radiusMetres: 10, heightMetres: 14 };

export class Game {
  #world;
  #streamed;
  #navigation;
  #camera;
  #cloud;
  #random = seededRandom(9);
  #agents = [];
  #props = [];
  #edit;

  constructor(world) {
    this.#world = world;
    this.#streamed = world.resource(Streaming);
    this.#navigation = world.resource(Navigation);
    this.#camera = world.spawn(Transform(), Camera());
    // Something this large that moves gives every shadow cascade its cache from the start, so GPU memory has one level.
    this.#cloud = world.spawn(Transform({ scale: [60, 60, 60] }), Mesh({ geometry: boxMesh() }));
    world.spawn(Sky());
    world.spawn(Transform({ rotation: lookAt([2, 1, 1], [0, 0, 0]) }), DirectionalLight());
    this.travel(0);
  }

  get busyAgents() {
    return this.#agents.filter((agent) => this.#isBusy(agent)).length;
  }

  /** A lap swoops round one butte, and then teleports to the other. */
  travel(shareOfLap) {
    const middle = BUTTES_METRES[Math.floor(2 * shareOfLap)];
    const angle = 4 * Math.PI * shareOfLap;
    const radius = 260 - 160 * Math.cos(2 * angle);
    const position = [middle - radius * Math.cos(angle), 300, middle + radius * Math.sin(angle)];
    const rotation = lookAt(position, [middle, 240, middle]);
    this.#world.set(this.#camera, Transform, { position, rotation });
    this.#world.set(this.#cloud, Transform, { position: [position[0], 400, position[2]] });
  }

  /** Half of the agents are replaced and interrupted at random. The others finish every trip that they start. */
  stirAgents() {
    const world = this.#world;
    while (this.#agents.length < AGENTS) this.#agents.push(this.#spawnAgent());
    const restless = Math.floor((this.#random() * AGENTS) / 2);
    if (this.#random() < 0.2) {
      world.despawn(this.#agents[restless]);
      this.#agents[restless] = this.#spawnAgent();
    }
    this.#agents.forEach((agent, index) => {
      if (index === restless || !this.#isBusy(agent)) world.set(agent, NavAgent, { target: this.#nearHome() });
    });
  }

  /** Replaces the oldest prop. Each has a mesh and a material of its own, which must go with it. */
  replaceProp() {
    const world = this.#world;
    if (this.#props.length === PROPS) world.despawn(this.#props.shift());
    const [x, y, z] = this.#nearHome();
    const roles = [
      [RigidBody(), Collider()],
      [NavObstacle({ size: [12, 3] })],
      [PointLight()],
      [ReflectionProbeVolume()],
    ];
    const material = { baseColor: [this.#random(), 0.5, 0.5] };
    const role = roles[Math.floor(this.#random() * roles.length)];
    this.#props.push(
      world.spawn(Transform({ position: [x, y + 2, z] }), Mesh({ geometry: boxMesh(), material }), ...role),
    );
  }

  clearProps() {
    for (const prop of this.#props.splice(0)) this.#world.despawn(prop);
  }

  /** Raises a mound that is steep enough for cliffs, and gives it a style of its own. */
  edit() {
    const [x, , z] = this.#nearHome();
    const { radiusMetres, heightMetres } = MOUND;
    const region = { minX: x - radiusMetres, minZ: z - radiusMetres, maxX: x + radiusMetres, maxZ: z + radiusMetres };
    this.#streamed.sculpt(region, (height) => height + heightMetres);
    const patch = CliffPatch({ size: [40, 40], method: 'displace', seed: Math.floor(1e6 * this.#random()) });
    this.#edit = { region, patch: this.#world.spawn(Transform({ position: [x, 0, z] }), patch) };
  }

  undoEdit() {
    const [cell] = FIELD.cellSize;
    this.#streamed.sculpt(this.#edit.region, (_, x, z) => FIELD.heights[(z / cell) * FIELD.width + x / cell]);
    this.#world.despawn(this.#edit.patch);
  }

  #isBusy(agent) {
    return ['waiting', 'moving'].includes(this.#world.store(NavAgent).status[agent]);
  }

  #spawnAgent() {
    const position = this.#navigation.nearestWalkable(this.#nearHome());
    return this.#world.spawn(Transform({ position }), NavAgent({ speed: 12, allowPartial: this.#random() < 0.5 }));
  }

  #nearHome() {
    const [x, z] = [HOME[0], HOME[2]].map((middle) => middle + HOME_METRES * (2 * this.#random() - 1));
    return [x, this.#streamed.heightAt(x, z), z];
  }
}
