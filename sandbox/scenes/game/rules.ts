import {
  type App,
  Collider,
  Input,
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
import { loadWorld, type SaveOptions, saveWorld } from 'scarp/saves';
import { ART, BEACON_COLOR } from './art.js';
import { raiseAlarm } from './drones.js';
import { Beacon, Checkpoint, Drone, Lamp, Run, Runner } from './state.js';

const SAVES: SaveOptions = { components: [Runner, Beacon, Drone, Lamp], resources: [Run], assets: ART };

export function spawnBeacon(world: World, position: Vec3): void {
  const beacon = spawnModel(world, ART.beacon, { position });
  world.add(beacon, Beacon(), Saved(), Collider({ shape: 'sphere', radius: 1.8, offset: [0, 1, 0], trigger: true }));
  world.spawn(
    Transform({ position: [0, 2, 0] }),
    Parent({ entity: beacon }),
    PointLight({ color: BEACON_COLOR, intensity: 30, range: 30 }),
  );
  playClip(world, beacon, 'Spin');
}

/** The run as it stands. Once it is loaded, the clock and the drones wait for the player's first move. */
function saveRun(world: World): string {
  const run = world.resource(Run);
  const { phase } = run;
  run.phase = 'ready';
  const save = saveWorld(world, SAVES);
  run.phase = phase;
  return save;
}

/** It throws `bad-input` for a damaged save, and then changes nothing. */
export function continueRun(world: World, save: string): void {
  loadWorld(world, save, SAVES);
  world.resource(Checkpoint).save = save;
}

/** Beacons, endings and saves. Add them once the level is filled, since that is what a restart goes back to. */
export function addRules(app: App): void {
  const { world } = app;
  const input = world.resource(Input);
  const checkpoint = world.resource(Checkpoint);
  const start = saveRun(world);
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
      if (tookBeacon || input.pressed('save')) checkpoint.save = run.phase === 'won' ? null : saveRun(world);
    }
    tookBeacon = false;
    if (input.pressed('continue') && checkpoint.save) continueRun(world, checkpoint.save);
    else if (input.pressed('restart')) loadWorld(world, start, SAVES);
  });
}
