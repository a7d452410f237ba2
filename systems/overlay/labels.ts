import { Label } from '../../components/label.js';
import type { Plugin } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { addStyles, append, isElement } from './page.js';
import { LabelPlacer, type PlacedLabel } from './placing.js';

/** What the `labels` plugin takes. */
export interface LabelOptions {
  /** What the labels lie over. Default: the page's first canvas. */
  readonly over?: HTMLElement;
  /** The most that are shown, nearest first. Default: 100. */
  readonly maxLabels?: number;
}

const OPTIONS = is.object<LabelOptions>({ over: isElement, maxLabels: is.integer({ min: 1 }) });

const STYLES = `
  .scarp-labels { position: fixed; overflow: hidden; pointer-events: none; contain: strict }
  .scarp-label { position: absolute; left: 0; top: 0; display: grid; justify-items: center; gap: 3px; transform: translate(-50%, -100%);
    color: white; font: 13px system-ui; text-align: center; white-space: pre; text-shadow: 0 1px 2px black }
  .scarp-label > div { width: 48px; height: 5px; border-radius: 3px; box-shadow: 0 0 0 1px #000a;
    background: linear-gradient(to right, var(--bar, #7ccf5a) calc(100% * var(--full)), #0008 0) }`;

/** Elements are written to only where they differ, so a still scene causes no layout. */
class LabelElements {
  readonly #over: HTMLElement;
  readonly #layer: HTMLElement;
  #shown = new Map<Entity, HTMLElement>();

  constructor(over: HTMLElement) {
    this.#over = over;
    this.#layer = Object.assign(document.createElement('div'), { className: 'scarp-labels' });
    over.after(this.#layer);
  }

  show(world: World, placed: readonly PlacedLabel[]): void {
    if (placed.length + this.#shown.size === 0) return;
    const { left, top, width, height } = this.#over.getBoundingClientRect();
    Object.assign(this.#layer.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    const { text, bar, className } = world.columns(Label);
    const before = this.#shown;
    this.#shown = new Map();
    for (const [rank, { entity, at }] of placed.entries()) {
      const element = before.get(entity) ?? this.#create();
      before.delete(entity);
      this.#shown.set(entity, element);
      const [words, meter] = element.children as unknown as HTMLElement[];
      const classes = `scarp-label ${className[entity]}`.trim();
      if (element.className !== classes) element.className = classes;
      if (words.textContent !== text[entity]) words.textContent = text[entity];
      meter.hidden = bar[entity] === null;
      meter.ariaValueNow = `${Math.round(100 * (bar[entity] ?? 0))}`;
      meter.style.setProperty('--full', `${bar[entity] ?? 0}`);
      element.style.translate = `${(at.x * width).toFixed(1)}px ${(at.y * height).toFixed(1)}px`;
      element.style.zIndex = `${placed.length - rank}`;
    }
    for (const element of before.values()) element.remove();
  }

  remove(): void {
    this.#layer.remove();
  }

  #create(): HTMLElement {
    const element = append(this.#layer, 'div');
    append(element, 'span');
    append(element, 'div').role = 'meter';
    return element;
  }
}

/** Shows each `Label` over the picture. With no page, it does nothing. */
export function labels(options: LabelOptions = {}): Plugin {
  check('labels()', options, OPTIONS);
  return {
    name: 'labels',
    setup(app) {
      const { over = globalThis.document?.querySelector('canvas'), maxLabels = 100 } = options;
      if (!over) return;
      const [placer, elements] = [new LabelPlacer(app.world), new LabelElements(over)];
      app.onDispose(addStyles(STYLES));
      app.onDispose(() => elements.remove());
      app.addSystem('render', 'labels.show', ({ world, frame }) => {
        const placed = placer.place(maxLabels, frame);
        elements.show(world, placed);
        app.profiler.gauge('labels', placed.length);
      });
    },
  };
}
