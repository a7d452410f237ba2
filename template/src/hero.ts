import { type App, Camera, CharacterController, type Entity, FollowCamera, Input, Transform } from 'scarp';
import { playClip } from 'scarp/animation';
import { cameraRelative } from 'scarp/camera';
import { MANNEQUIN } from 'scarp/mannequin';
import { loadModel, type Model, spawnModel } from 'scarp/models';
import type { Start } from './land.js';

/** Your own character: the name of a file in public/, such as 'hero.glb'. */
const HERO_FILE = '';
const HEIGHT_METRES = 1.8;
/** Metres a second. */
const RUN_SPEED = 7;
const JUMP_SPEED = 8;
/** A hero that has left the map starts again once it falls this fast. */
const LOST_SPEED = 40;

const ACTIONS = {
  forward: ['KeyW', 'ArrowUp', ['KeyS', -1], ['ArrowDown', -1], ['LeftStickY', -1]],
  right: ['KeyD', 'ArrowRight', ['KeyA', -1], ['ArrowLeft', -1], 'LeftStickX'],
  jump: ['Space', 'GamepadSouth'],
} as const;

/** The model's clip for each gait, by name. Null is its rest pose. */
function clipsOf({ clips }: Model): Record<'idle' | 'run' | 'jump', string | null> {
  const named = (pattern: RegExp): string | null => clips.find(({ name }) => pattern.test(name))?.name ?? null;
  const run = named(/run/i) ?? named(/walk/i) ?? named(/./);
  return { idle: named(/idle|stand|survey/i), run, jump: named(/jump|fall/i) ?? run };
}

/** Spawns the player's character and the camera behind it, and returns the character. */
export async function addHero(app: App, { position, heading }: Start): Promise<Entity> {
  const { world } = app;
  const model = HERO_FILE ? await loadModel(HERO_FILE) : MANNEQUIN;
  const clips = clipsOf(model);
  const { min, max } = model.bounds;
  const scale = HEIGHT_METRES / (max[1] - min[1]);
  const halfTurn = (-heading * Math.PI) / 360;
  const hero = world.spawn(
    Transform({ position, rotation: [0, Math.sin(halfTurn), 0, Math.cos(halfTurn)] }),
    CharacterController({ height: HEIGHT_METRES, turnRate: 720, gravityScale: 2 }),
  );
  const body = spawnModel(world, model, {
    parent: hero,
    position: [0, -min[1] * scale, 0],
    // A glTF character faces +Z, and Scarp's forward is -Z.
    rotation: HERO_FILE ? [0, 1, 0, 0] : [0, 0, 0, 1],
    scale: [scale, scale, scale],
    camera: false,
  });
  const camera = world.spawn(
    Transform(),
    Camera({ fieldOfView: 62 }),
    FollowCamera({ target: hero, heading, pitch: 0 }),
  );

  const input = world.resource(Input);
  input.bind(ACTIONS);
  function steer(): void {
    const [x, , z] = cameraRelative(world, camera, input.value('right'), input.value('forward'));
    const jump = input.pressed('jump') ? JUMP_SPEED : 0;
    world.set(hero, CharacterController, { move: [x * RUN_SPEED, 0, z * RUN_SPEED], jump });
    const { grounded, offTerrain, velocity } = world.get(hero, CharacterController);
    if (offTerrain && velocity[1] < -LOST_SPEED) {
      world.set(hero, Transform, { position });
      world.set(hero, CharacterController, { velocity: [0, 0, 0] });
    }
    playClip(world, body, clips[!grounded ? 'jump' : x || z ? 'run' : 'idle']);
  }
  app.addSystem('fixed', 'hero', steer, { before: ['physics'] });
  return hero;
}
