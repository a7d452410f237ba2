import { CharacterController, Collider, createApp, Ground, Physics, RigidBody, Transform } from 'scarp';
import { physics } from 'scarp/physics';
import { expect, onTestFinished } from 'vitest';

export const GRAVITY = 9.81;

export const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));

export function fieldOf(heightOf, { size = 65, cell = 1 } = {}) {
  const heights = Float32Array.from({ length: size * size }, (_, at) =>
    heightOf((at % size) * cell, Math.floor(at / size) * cell),
  );
  return { width: size, height: size, cellSize: [cell, cell], heights };
}

/** An app with physics, and with bare heights for its ground if a field is given. */
export async function stage({ field = null, plugins = [], ...options } = {}) {
  const app = await createApp({ plugins: [physics(options), ...plugins] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  world.resource(Ground).field = field;
  return {
    app,
    world,
    simulation: world.resource(Physics),
    run(seconds, eachStep = () => {}) {
      for (let step = 0; step < Math.round(60 * seconds); step++) {
        app.step();
        eachStep();
      }
    },
    place: (entity) => world.get(entity, Transform).position,
    /** Its top is at y = 0. */
    floor: () => world.spawn(Transform({ position: [0, -0.5, 0] }), Collider({ size: [200, 1, 200] })),
    ball: (position, body = {}, collider = {}) =>
      world.spawn(Transform({ position }), RigidBody(body), Collider({ shape: 'sphere', ...collider })),
    character: (position, values = {}) => world.spawn(Transform({ position }), CharacterController(values)),
  };
}
