import {
  type App,
  CharacterController,
  Collider,
  Parent,
  PointLight,
  Saved,
  Transform,
  TriggerEntered,
  type Vec3,
  type World,
} from 'scarp';
import { playClip } from 'scarp/animation';
import { spawnModel } from 'scarp/models';
import { ART, BEACON_COLOR } from './art.js';
import { saveAtBeacon } from './checkpoints.js';
import { raiseAlarm } from './drones.js';
import { placesOf } from './level.js';
import { Beacon, Notice, Run, Runner } from './state.js';

/** The canyon's floor is at 0, so only a runner that has left the map gets this low. */
const FALLEN_METRES = -30;

export function spawnBeacon(world: World, position: Vec3): void {
  const beacon = spawnModel(world, ART.beacon, { position });
  world.add(beacon, Beacon(), Saved(), Collider({ shape: 'sphere', radius: 1.8, offset: [0, 1, 0], trigger: true }));
  world.spawn(
    Transform({ position: [0, 2, 0] }),
    Parent({ entity: beacon }),
    PointLight({ color: BEACON_COLOR, intensity: 30, range: 30, castShadow: false }),
  );
  playClip(world, beacon, 'Spin');
}

function returnIfFallen(world: World): void {
  const [runner] = world.query(Runner);
  if (world.get(runner, Transform).position[1] > FALLEN_METRES) return;
  world.set(runner, Transform, { position: placesOf('R')[0] });
  world.set(runner, CharacterController, { velocity: [0, 0, 0] });
  world.emit(Notice, { text: 'You fell off the map, and are back at the start.' });
}

/** Beacons, falls and endings. */
export function addRules(app: App): void {
  const { world } = app;
  let tookBeacon = false;

  world.on(TriggerEntered, ({ trigger, other }) => {
    if (!(world.has(trigger, Beacon) && world.has(other, Runner))) return;
    world.despawn(trigger);
    world.resource(Run).stamina = 1;
    raiseAlarm(world);
    tookBeacon = true;
  });

  app.addSystem('fixed', 'game.rules', ({ dt }) => {
    const run = world.resource(Run);
    if (run.phase === 'playing') {
      run.seconds += dt;
      if (world.query(Beacon).length === 0) run.phase = 'won';
      if (tookBeacon) saveAtBeacon(world);
    }
    tookBeacon = false;
    returnIfFallen(world);
  });
}
