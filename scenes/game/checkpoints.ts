import { type App, Input, type World } from 'scarp';
import { loadWorld, type SaveOptions, saveWorld } from 'scarp/saves';
import { ART } from './art.js';
import { Beacon, Checkpoint, CheckpointChanged, Drone, Lamp, Notice, Run, Runner } from './state.js';

const SAVES: SaveOptions = { components: [Runner, Beacon, Drone, Lamp], resources: [Run], assets: ART };

/** The run as it stands. Once it is loaded, the clock and the drones wait for the player's first move. */
function saveRun(world: World): string {
  const run = world.resource(Run);
  const { phase } = run;
  run.phase = 'ready';
  const save = saveWorld(world, SAVES);
  run.phase = phase;
  return save;
}

function setCheckpoint(world: World, save: string | null): void {
  world.setResource(Checkpoint, { save, beaconsLeft: world.query(Beacon).length });
  world.emit(CheckpointChanged, { save });
}

/** Takes up a save from an earlier visit. It throws `bad-input` for a damaged one, and then changes nothing. */
export function continueRun(world: World, save: string): void {
  loadWorld(world, save, SAVES);
  world.setResource(Checkpoint, { save, beaconsLeft: world.query(Beacon).length });
}

/** Only the player may replace the save of a run that got further, since a restart can be a slip. */
export function saveAtBeacon(world: World): void {
  const { save, beaconsLeft } = world.resource(Checkpoint);
  const left = world.query(Beacon).length;
  if (left === 0) setCheckpoint(world, null);
  else if (!save || left <= beaconsLeft) setCheckpoint(world, saveRun(world));
  else world.emit(Notice, { text: 'Your saved run got further, so it was kept.' });
}

/** Saving, continuing and restarting. Add them once the level is filled, since that is what a restart goes back to. */
export function addCheckpoints(app: App): void {
  const { world } = app;
  const input = world.resource(Input);
  const start = saveRun(world);

  // No fixed step runs during a pause.
  app.addSystem('update', 'game.checkpoints', () => {
    const { phase } = world.resource(Run);
    const { save } = world.resource(Checkpoint);
    if (input.pressed('save')) {
      if (phase === 'won' || phase === 'lost') world.emit(Notice, { text: 'This run is over, so it cannot be saved.' });
      else setCheckpoint(world, saveRun(world));
    } else if (input.pressed('continue')) {
      if (save) loadWorld(world, save, SAVES);
      else world.emit(Notice, { text: 'There is no save to continue from.' });
    } else if (input.pressed('restart')) loadWorld(world, start, SAVES);
  });
}
