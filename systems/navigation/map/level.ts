import type { World } from '../../../engine/ecs/world.js';
import { OpenLinks } from '../building/links.js';
import { StillColliders } from '../building/still-colliders.js';
import type { MapDrawing } from './map-drawing.js';

/** A world's still colliders and links, which outlast any one map. */
export class Level {
  readonly #colliders: StillColliders | undefined;
  readonly #links: OpenLinks;
  #tick = 0;

  constructor(world: World, hasColliders: boolean) {
    this.#colliders = hasColliders ? new StillColliders(world) : undefined;
    this.#links = new OpenLinks(world);
  }

  get hasSolids(): boolean {
    return (this.#colliders?.solids.size ?? 0) > 0;
  }

  /** Puts them all on a new map. */
  fill(drawing: MapDrawing): MapDrawing {
    for (const [entity, solid] of this.#colliders?.solids ?? []) drawing.tiles.setSolid(entity, solid);
    for (const [entity, link] of this.#links.links) drawing.surface.setLink(entity, link);
    return drawing;
  }

  /** Tells the maps what has changed. */
  update(drawings: readonly MapDrawing[], tick = this.#tick): void {
    this.#tick = tick;
    for (const entity of this.#colliders?.update(tick) ?? []) {
      for (const drawing of drawings) drawing.setSolid(entity, this.#colliders?.solids.get(entity));
    }
    for (const entity of this.#links.update(tick)) {
      for (const { surface, tiles } of drawings) {
        surface.setLink(entity, this.#links.links.get(entity));
        tiles.waysChanged();
      }
    }
  }
}
