import { isSameTerrain } from '../../../assets/terrain/signature.js';
import type { LoadScope, SavedState } from '../../../components/saved.js';
import type { World } from '../../../engine/ecs/world.js';
import { StreamingWarning } from '../events.js';
import type { GroundEdits, LiveEdits } from './live-edits.js';

/**
 * Sculpting and cliff paint in saves. A save may be loaded before its terrain is, or just before the game turns to that
 * terrain, so edits wait for the one that they were made on, and are saved again meanwhile.
 */
export class SavedGround implements SavedState<GroundEdits[]> {
  readonly #world: World;
  readonly #current: () => LiveEdits | undefined;
  #waiting: readonly GroundEdits[] = [];
  /** The ground that `#waiting` was last applied to. */
  #restored: LiveEdits | undefined;
  #warned = true;

  constructor(world: World, current: () => LiveEdits | undefined) {
    this.#world = world;
    this.#current = current;
  }

  save(): GroundEdits[] | undefined {
    const current = this.#current();
    const edits = current?.edits();
    const all = [...this.#waitingBesides(current), ...(edits ? [edits] : [])];
    return all.length > 0 ? all : undefined;
  }

  load(saved: GroundEdits[] = [], { recorded }: LoadScope): void {
    if (!recorded) return;
    this.#waiting = saved;
    this.#warned = false;
    this.#restore(this.#current());
  }

  /** Call it in each frame, once the terrain is the one that the world's components name. */
  update(): void {
    const current = this.#waiting.length > 0 && this.#current();
    if (!current) return;
    if (current !== this.#restored) this.#restore(current);
    const others = this.#waitingBesides(current);
    if (others.length === this.#waiting.length && !this.#warned) {
      const message =
        "The save's sculpting and cliff paint were made on another terrain, and are kept until that opens.";
      this.#world.emit(StreamingWarning, { message });
    }
    this.#warned = true;
    this.#waiting = others;
    if (others.length === 0) this.#restored = undefined;
  }

  #restore(current: LiveEdits | undefined): void {
    this.#restored = this.#waiting.length > 0 ? current : undefined;
    current?.restore(this.#waiting.find(({ terrain }) => isSameTerrain(terrain, current.signature)));
  }

  #waitingBesides(current: LiveEdits | undefined): GroundEdits[] {
    return this.#waiting.filter(({ terrain }) => !current || !isSameTerrain(terrain, current.signature));
  }
}
