import { vec3 } from 'gl-matrix';
import {
  CharacterController,
  type Entity,
  type EntityRef,
  lookAt,
  Mesh,
  NavAgent,
  Parent,
  Physics,
  PointLight,
  Saved,
  SpotLight,
  type SystemContext,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { playClip } from 'scarp/animation';
import { spawnModel } from 'scarp/models';
import { ART, HOVER_METRES, MOOD_COLORS } from './art.js';
import { placesOf } from './level.js';
import { Beacon, Drone, Lamp, Run, Runner } from './state.js';

const POSTS = placesOf('BD');
const SIGHT_METRES = 30;
const ALARM_METRES = 110;
/** A hunt ends this long after the runner was last seen or heard. */
const MEMORY_SECONDS = 6;
const STUN_SECONDS = 5;
const SAFE_SECONDS = 2;
/** A jump is higher than this. */
const STRIKE_METRES = 1.1;
const PATROL_SPEED = 3.5;
/** With every beacon still to take, and with none. The runner does 7, and sprints at 11.5. */
const HUNT_SPEEDS = [5.5, 8.2];
const BEACONS = placesOf('B').length;

export function spawnDrone(world: World, position: Vec3, index: number): void {
  const drone = spawnModel(world, ART.drone, { position });
  world.add(
    drone,
    Drone({ lead: index % 2, post: 2 * index }),
    // It is slow to turn, so it can be dodged.
    NavAgent({ radius: 0.8, acceleration: 9, turnRate: 200, allowPartial: true }),
    Saved(),
  );
  world.spawn(
    Transform({
      position: [0, HOVER_METRES + 0.03, -0.36],
      rotation: lookAt([0, 0, 0], [0, -0.12, -1]),
      scale: [0.6, 0.2, 0.55],
    }),
    Parent({ entity: drone }),
    Mesh({ geometry: ART.eye }),
    SpotLight({ intensity: 160, range: SIGHT_METRES, innerAngle: 10, outerAngle: 30 }),
    PointLight({ intensity: 5, range: 8, castShadow: false }),
    Lamp(),
  );
  playClip(world, drone, 'Hover', { speed: 3 });
}

function distanceToRunner(world: World, drone: Entity): number {
  return vec3.distance(world.get(drone, Transform).position, world.get(world.query(Runner)[0], Transform).position);
}

function seesRunner(world: World, drone: Entity): boolean {
  const metres = distanceToRunner(world, drone);
  if (metres > SIGHT_METRES) return false;
  if (metres < STRIKE_METRES) return true;
  const [runner] = world.query(Runner);
  const [x, y, z] = world.get(drone, Transform).position;
  const [toX, toY, toZ] = world.get(runner, Transform).position;
  const direction: Vec3 = [toX - x, toY - y, toZ - z];
  const ray = { origin: [x, y + HOVER_METRES, z] as Vec3, direction, maxDistance: SIGHT_METRES };
  return world.resource(Physics).raycast(ray)?.entity?.entity === runner;
}

function alert(world: World, drone: Entity): void {
  if (world.get(drone, Drone).mood === 'stunned') return;
  world.set(drone, Drone, { mood: 'hunting', until: world.resource(Run).seconds + MEMORY_SECONDS });
}

/** Sets every drone within earshot on the runner. */
export function raiseAlarm(world: World): void {
  for (const drone of world.query(Drone)) if (distanceToRunner(world, drone) < ALARM_METRES) alert(world, drone);
}

/** It costs the runner a shield, and leaves the drone stunned. */
function strike(world: World, drone: Entity): void {
  const run = world.resource(Run);
  world.set(drone, Drone, { mood: 'stunned', until: run.seconds + STUN_SECONDS });
  world.set(drone, NavAgent, { target: null });
  if (run.seconds < run.safeUntil) return;
  run.safeUntil = run.seconds + SAFE_SECONDS;
  if (--run.shields === 0) run.phase = 'lost';
}

function hunt(world: World, drone: Entity): void {
  const [runner] = world.query(Runner);
  const left = world.query(Beacon).length / BEACONS;
  const lead = world.get(drone, Drone).lead * Math.min(1, distanceToRunner(world, drone) / 15);
  const { velocity } = world.get(runner, CharacterController);
  world.set(drone, NavAgent, {
    target: vec3.scaleAndAdd([0, 0, 0], world.get(runner, Transform).position, velocity, lead),
    speed: HUNT_SPEEDS[0] * left + HUNT_SPEEDS[1] * (1 - left),
  });
}

function patrol(world: World, drone: Entity): void {
  const { status, speed } = world.get(drone, NavAgent);
  if (speed === PATROL_SPEED && (status === 'moving' || status === 'waiting')) return;
  const post = (world.get(drone, Drone).post + 5) % POSTS.length;
  world.set(drone, Drone, { post });
  world.set(drone, NavAgent, { target: POSTS[post], speed: PATROL_SPEED });
}

export function steerDrones({ world }: SystemContext): void {
  const { phase, seconds } = world.resource(Run);
  for (const drone of world.query(Drone)) {
    if (phase !== 'playing' || seconds > world.get(drone, Drone).until) world.set(drone, Drone, { mood: 'patrolling' });
    if (phase === 'playing' && seesRunner(world, drone)) alert(world, drone);
    const { mood } = world.get(drone, Drone);
    if (mood === 'hunting' && distanceToRunner(world, drone) < STRIKE_METRES) strike(world, drone);
    else if (mood === 'hunting') hunt(world, drone);
    else if (mood === 'patrolling') patrol(world, drone);
  }
}

export function lightLamps({ world }: SystemContext): void {
  for (const lamp of world.query(Lamp)) {
    const { mood } = world.get(world.get(lamp, Parent).entity as EntityRef, Drone);
    world.set(lamp, Mesh, { material: ART.lamps[mood] });
    world.set(lamp, SpotLight, { color: MOOD_COLORS[mood] });
    world.set(lamp, PointLight, { color: MOOD_COLORS[mood] });
  }
}
