import type { World } from '../ecs/world.js';
import { ScarpError } from '../errors.js';

/**
 * The stages of a frame, in order. `fixed` runs once for each fixed step that is due, so none or several times.
 * `late` is for what follows the frame's movement, such as cameras and streaming.
 */
export const STAGES = ['input', 'fixed', 'update', 'late', 'transform', 'render'] as const;
/** A part of the frame, in which systems run. */
export type Stage = (typeof STAGES)[number];

/** What a system is given. The object is reused, so copy what must outlive the call. */
export interface SystemContext {
  readonly world: World;
  /** Game seconds to advance by: the fixed step in `fixed`, and elsewhere the frame's time, which is 0 while paused. */
  readonly dt: number;
  /** Seconds since the last frame, paused or not. */
  readonly realDt: number;
  /** Game seconds so far, with this step included. */
  readonly time: number;
  /** How far the frame lies past the last fixed step, from 0 up to 1. */
  readonly alpha: number;
  /** Frames finished so far. */
  readonly frame: number;
  /** Fixed steps finished so far. */
  readonly tick: number;
}

/** A function that runs once in each frame, or in each step of the `fixed` stage. */
export type System = (context: SystemContext) => void;

/** Names of systems in the same stage. Where nothing is said, systems run in the order that they were added. */
export interface SystemOrder {
  readonly before?: readonly string[];
  readonly after?: readonly string[];
}

export interface ScheduledSystem extends SystemOrder {
  readonly stage: Stage;
  readonly name: string;
  readonly run: System;
}

export class Schedule {
  readonly #systems = new Map<string, ScheduledSystem>();
  readonly #ordered = new Map<Stage, readonly ScheduledSystem[]>();

  add(system: ScheduledSystem): void {
    if (!STAGES.includes(system.stage)) {
      throw new ScarpError('bad-usage', `There is no stage "${system.stage}". The stages are: ${STAGES.join(', ')}.`);
    }
    if (this.#systems.has(system.name)) {
      throw new ScarpError('bad-usage', `There is already a system named "${system.name}".`);
    }
    this.#systems.set(system.name, system);
    this.#ordered.clear();
  }

  has(system: ScheduledSystem): boolean {
    return this.#systems.get(system.name) === system;
  }

  remove(system: ScheduledSystem): void {
    if (!this.has(system)) return;
    this.#systems.delete(system.name);
    this.#ordered.clear();
  }

  systemsOf(stage: Stage): readonly ScheduledSystem[] {
    let ordered = this.#ordered.get(stage);
    if (!ordered) {
      ordered = this.#sort([...this.#systems.values()].filter((system) => system.stage === stage));
      this.#ordered.set(stage, ordered);
    }
    return ordered;
  }

  #sort(systems: readonly ScheduledSystem[]): ScheduledSystem[] {
    for (const system of systems) this.#checkNeighbours(system);
    const ordered = new Set<ScheduledSystem>();
    const place = (system: ScheduledSystem, waiting: readonly ScheduledSystem[]): void => {
      if (ordered.has(system)) return;
      if (waiting.includes(system)) {
        const loop = [...waiting.slice(waiting.indexOf(system)), system].map(({ name }) => `"${name}"`);
        throw new ScarpError('bad-usage', `Systems wait for each other in a loop: ${loop.join(' after ')}.`);
      }
      for (const other of systems) {
        if (system.after?.includes(other.name) || other.before?.includes(system.name))
          place(other, [...waiting, system]);
      }
      ordered.add(system);
    };
    for (const system of systems) place(system, []);
    return [...ordered];
  }

  #checkNeighbours({ name, stage, before = [], after = [] }: ScheduledSystem): void {
    for (const otherName of [...before, ...after]) {
      const other = this.#systems.get(otherName);
      if (other?.stage === stage) continue;
      const cause = other ? `is in the stage "${other.stage}", not "${stage}"` : 'does not exist';
      throw new ScarpError('bad-usage', `The system "${name}" is ordered against "${otherName}", which ${cause}.`);
    }
  }
}
