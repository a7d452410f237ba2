import { vec3 } from 'gl-matrix';
import {
  Camera,
  CharacterController,
  FollowCamera,
  Input,
  Parent,
  PointLight,
  Saved,
  type SystemContext,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { playClip } from 'scarp/animation';
import { cameraRelative } from 'scarp/camera';
import { spawnModel } from 'scarp/models';
import { ART } from './art.js';
import { Run, Runner } from './state.js';

/** Metres a second. */
const RUN_SPEED = 7;
const SPRINT_SPEED = 11.5;
const JUMP_SPEED = 9.5;
const SPRINT_SECONDS = 3;
const RECOVERY_SECONDS = 6;
/** How quickly it takes up a new course, each second. */
const GRIP = 12;

/** The player, and the camera behind it. */
export function spawnRunner(world: World, position: Vec3): void {
  const runner = spawnModel(world, ART.runner, { position });
  world.add(runner, Runner(), Saved(), CharacterController({ turnRate: 720, gravityScale: 2.2, stepHeight: 0.5 }));
  world.spawn(
    Transform({ position: [0.5, 2.6, 1.4] }),
    Parent({ entity: runner }),
    PointLight({ color: [1, 0.85, 0.7], intensity: 4, range: 9, castShadow: false }),
  );
  world.spawn(
    Transform(),
    Camera({ fieldOfView: 62 }),
    FollowCamera({ target: runner, offset: [0, 1.7, 0], distance: 5, heading: -10, pitch: 2 }),
    Saved(),
  );
}

export function steerRunner({ world, dt }: SystemContext): void {
  const input = world.resource(Input);
  const run = world.resource(Run);
  const [runner] = world.query(Runner);
  const [camera] = world.query(FollowCamera);
  const course = cameraRelative(world, camera, input.value('right'), input.value('forward'));
  const moving = vec3.length(course) > 0;
  if (run.phase === 'ready' && moving) run.phase = 'playing';
  const playing = run.phase === 'playing';

  const straining = playing && moving && input.isDown('sprint');
  run.stamina = straining
    ? Math.max(0, run.stamina - dt / SPRINT_SECONDS)
    : Math.min(1, run.stamina + dt / RECOVERY_SECONDS);
  const speed = straining && run.stamina > 0 ? SPRINT_SPEED : RUN_SPEED;
  const { move, grounded } = world.get(runner, CharacterController);
  const wanted = vec3.scale([0, 0, 0], course, playing ? speed : 0);
  world.set(runner, CharacterController, {
    move: vec3.lerp(wanted, wanted, move, Math.exp(-GRIP * dt)),
    jump: run.phase !== 'lost' && input.pressed('jump') ? JUMP_SPEED : 0,
  });

  const pace = vec3.length(move) / RUN_SPEED;
  if (!grounded) playClip(world, runner, 'Jump');
  else if (pace > 0.1) playClip(world, runner, 'Run', { speed: Math.sqrt(pace) });
  else playClip(world, runner, 'Idle');
}
