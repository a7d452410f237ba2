import { type Entity, Transform, type World } from 'scarp';
import { button, make } from '../elements.js';

const ROW_PIXELS = 22;
const ROWS_IN_VIEW = 7;
/** Browsers cap an element's height, at 17 million pixels or more. Past this, a pixel of scroll passes more rows. */
const TALLEST_PIXELS = 8_000_000;

/** An entity's number and components. Nearly all have a `Transform`, so it comes last. */
function describe(world: World, entity: Entity): string {
  const components = world.componentsOf(entity).sort((a, b) => Number(a === Transform) - Number(b === Transform));
  return `#${entity} ${components.map(({ name }) => name).join(', ')}`;
}

/** A list of entities with a filter. Only the rows in view are elements, so its length costs nothing. */
export class EntityList {
  readonly element: HTMLElement;
  readonly #world: World;
  readonly #filter = make('input', { type: 'search', placeholder: 'Filter by component or #number' });
  readonly #count = make('small');
  readonly #rows: HTMLButtonElement[];
  readonly #track = make('div');
  readonly #scroller = make('div', { className: 'entities' }, this.#track);
  #matches: Uint32Array = new Uint32Array(0);
  /** The world's count of entities when the matches were found. */
  #searchedAmong = -1;
  #selected: Entity | undefined;

  constructor(world: World, onChoose: (entity: Entity) => void) {
    this.#world = world;
    this.#rows = Array.from({ length: ROWS_IN_VIEW }, () => {
      const row = button('', () => world.isAlive(Number(row.value)) && onChoose(Number(row.value)));
      row.style.height = `${ROW_PIXELS}px`;
      return row;
    });
    this.#track.append(make('div', {}, ...this.#rows));
    this.#scroller.style.height = `${ROWS_IN_VIEW * ROW_PIXELS}px`;
    this.#scroller.onscroll = () => this.#fillRows();
    this.#filter.oninput = () => this.#search();
    this.element = make('div', { className: 'finder' }, this.#filter, this.#scroller, this.#count);
  }

  /** A search reads every entity, so it is repeated only once some have come or gone. */
  update(selected: Entity | undefined): void {
    if (this.#searchedAmong !== this.#world.entityCount) this.#search();
    if (selected !== undefined && selected !== this.#selected) this.#reveal(selected);
    this.#selected = selected;
    this.#fillRows();
  }

  #reveal(entity: Entity): void {
    const index = this.#matches.indexOf(entity);
    if (index < 0 || this.#rows.some(({ hidden, value }) => !hidden && Number(value) === entity)) return;
    const { scrollHeight, clientHeight } = this.#scroller;
    this.#scroller.scrollTop = ((scrollHeight - clientHeight) * index) / (this.#matches.length - 1);
  }

  #search(): void {
    const world = this.#world;
    const words = this.#filter.value.toLowerCase().match(/\S+/g);
    const all = world.allEntities();
    const matches = (entity: Entity): boolean => {
      const text = describe(world, entity).toLowerCase();
      return words?.every((word) => text.includes(word)) ?? true;
    };
    this.#matches = words ? all.filter(matches) : all;
    this.#searchedAmong = all.length;
    this.#count.textContent = `${this.#matches.length.toLocaleString('en')} of ${all.length.toLocaleString('en')} entities`;
    this.#track.style.height = `${Math.min(this.#matches.length * ROW_PIXELS, TALLEST_PIXELS)}px`;
    this.#fillRows();
  }

  #fillRows(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const share = scrollTop / (scrollHeight - clientHeight) || 0;
    const first = Math.round(share * Math.max(0, this.#matches.length - ROWS_IN_VIEW));
    for (const [index, row] of this.#rows.entries()) {
      const entity = this.#matches[first + index];
      row.hidden = entity === undefined;
      if (row.hidden) continue;
      row.value = String(entity);
      row.ariaPressed = String(entity === this.#selected);
      const text = this.#world.isAlive(entity) ? describe(this.#world, entity) : `#${entity} has gone`;
      if (row.textContent !== text) row.textContent = text;
    }
  }
}
