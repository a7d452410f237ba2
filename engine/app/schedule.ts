import { editDistance } from '../check/spelling.js';
import type { World } from '../ecs/world.js';
import { ScarpError } from '../errors.js';
import { checkOrder, sortByOrder } from './order.js';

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

/**
 * Names of systems in the same stage. Where nothing is said, systems run in the order that they were added. A name that
 * ends in `?`, as in `'physics?'`, is that of a system whose plugin may be absent.
 */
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
  readonly #plugins: ReadonlySet<string>;

  constructor(plugins: ReadonlySet<string>) {
    this.#plugins = plugins;
  }

  /** Has the stages sorted and checked again. */
  invalidate(): void {
    this.#ordered.clear();
  }

  add(system: ScheduledSystem): void {
    if (!STAGES.includes(system.stage)) {
      throw new ScarpError('bad-usage', `There is no stage "${system.stage}". The stages are: ${STAGES.join(', ')}.`);
    }
    if (this.#systems.has(system.name)) {
      throw new ScarpError('bad-usage', `There is already a system named "${system.name}".`);
    }
    this.#systems.set(system.name, system);
    this.invalidate();
  }

  has(system: ScheduledSystem): boolean {
    return this.#systems.get(system.name) === system;
  }

  remove(system: ScheduledSystem): void {
    if (!this.has(system)) return;
    this.#systems.delete(system.name);
    this.invalidate();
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
    const rules = {
      kind: 'system',
      group: 'stage',
      mayBeAbsent: (name: string) => this.#isOfAbsentPlugin(name),
    } as const;
    for (const system of systems) checkOrder(system, [...this.#systems.values()], rules);
    return sortByOrder(systems, 'Systems');
  }

  /** A system's name starts with its plugin's. If a plugin of that name is here, or one slip from it, it is misspelt. */
  #isOfAbsentPlugin(systemName: string): boolean {
    const [owner] = systemName.split('.');
    return [...this.#plugins].every((plugin) => editDistance(owner, plugin) > 1);
  }
}
