import { isSameTerrain, type TerrainSignature } from '../../assets/terrain/signature.js';
import { Ground, GroundChanged } from '../../components/ground.js';
import { SavedStates } from '../../components/saved.js';
import type { World } from '../../engine/ecs/world.js';

interface Edits<Data> {
  readonly terrain: TerrainSignature;
  readonly data: Data;
}

/** Saved data that belongs to one terrain, and goes when another opens. A save's waits for the terrain that it was made on. */
export class TerrainEdits<Data> {
  readonly #world: World;
  readonly #onChange: (before: Data | undefined) => void;
  #current: Edits<Data> | undefined;
  #waiting: readonly Edits<Data>[] = [];

  /** `onChange` is called when a load or another terrain has replaced the data. */
  constructor(world: World, name: string, onChange: (before: Data | undefined) => void) {
    this.#world = world;
    this.#onChange = onChange;
    world.on(GroundChanged, ({ region }) => region || this.#choose(this.#current));
    world.resource(SavedStates).add<readonly Edits<Data>[]>(name, {
      save: () => (this.#current || this.#waiting.length > 0 ? this.#waiting.concat(this.#current ?? []) : undefined),
      load: (saved = []) => {
        this.#waiting = saved;
        this.#choose(undefined);
      },
    });
  }

  get data(): Data | undefined {
    return this.#current?.data;
  }

  /** The ground must have loaded. */
  set(data: Data): void {
    this.#current = { terrain: this.#world.resource(Ground).signature as TerrainSignature, data };
  }

  #choose(kept: Edits<Data> | undefined): void {
    const { signature } = this.#world.resource(Ground);
    const fits = ({ terrain }: Edits<Data>): boolean => signature !== null && isSameTerrain(terrain, signature);
    const before = this.#current;
    this.#current = this.#waiting.find(fits) ?? (kept && (!signature || fits(kept)) ? kept : undefined);
    this.#waiting = this.#waiting.filter((edits) => !fits(edits));
    if (this.#current !== before) this.#onChange(before?.data);
  }
}
