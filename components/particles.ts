import { isParticleSource, type ParticleSource } from '../assets/particles/effect.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** Emits particles along its entity's Y axis. They stay behind as it moves, scale with it, and go when it does. */
export const ParticleEmitter = defineComponent(
  'ParticleEmitter',
  {
    /** Give a new object to change it. */
    effect: field.asset<ParticleSource>('smoke', 'particles', isParticleSource),
    /** The share of its particles that are born. With 0, those that are alive die away. */
    intensity: field.number(1, { min: 0, max: 1 }),
    /** The seconds that it has run. Set it to 0 to play a burst again, or ahead to begin in full flow. */
    time: field.number(0, { min: 0, unit: 's' }),
    /** Further than this from every camera, it is not drawn, and holds no memory. */
    range: field.number(500, { above: 0, max: Number.POSITIVE_INFINITY, unit: 'm' }),
    /** Whether its entity is despawned once an effect that ends has died away. */
    despawns: field.boolean(false),
  },
  { requires: [Transform], plugin: 'particles' },
);
