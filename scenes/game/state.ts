// All that a save holds of the game, besides Scarp's own components.
import { defineComponent, defineEvent, defineResource, field } from 'scarp';

export const SHIELDS = 3;

export interface RunState {
  phase: 'ready' | 'playing' | 'won' | 'lost';
  seconds: number;
  shields: number;
  /** From 0 to 1. Sprinting uses it up. */
  stamina: number;
  /** Until this time, nothing can hurt the runner. */
  safeUntil: number;
}

export const Run = defineResource<RunState>('Run', {
  create: () => ({ phase: 'ready', seconds: 0, shields: SHIELDS, stamina: 1, safeUntil: 0 }),
});

/** The save that Continue goes back to, with the number of beacons that it has left to take. */
export const Checkpoint = defineResource<{ save: string | null; beaconsLeft: number }>('Checkpoint', {
  create: () => ({ save: null, beaconsLeft: 0 }),
});

/** The checkpoint was written or cleared. */
export const CheckpointChanged = defineEvent<{ readonly save: string | null }>('CheckpointChanged');

/** Something to tell the player. A warning stays on screen for longer. */
export const Notice = defineEvent<{ readonly text: string; readonly warning?: boolean }>('Notice');

export const Runner = defineComponent('Runner', {});
export const Beacon = defineComponent('Beacon', {});
export const Drone = defineComponent('Drone', {
  mood: field.choice(['patrolling', 'hunting', 'stunned']),
  /** When it goes back to patrolling. */
  until: field.number(0),
  /** The seconds by which it aims ahead of the runner, to cut it off. */
  lead: field.number(0),
  /** Which place it patrols to. */
  post: field.integer(0),
});
/** A part that shows the mood of the drone that is its parent. */
export const Lamp = defineComponent('Lamp', {});
