import { button, element, make } from '../elements.js';
import type { Sandbox } from '../sandbox.js';
import { showFiles } from './files.js';
import { showGraph } from './graph.js';
import { showInspector } from './inspector.js';
import { showSettings } from './settings.js';

/** In a narrower window the panel starts folded, so as not to hide the picture. */
const ROOMY_PIXELS = 1100;

const TABS = { Settings: showSettings, Inspect: showInspector, Time: showGraph, Files: showFiles };
type TabName = keyof typeof TABS;

/** A row of tabs. Only the open one exists, so the others cost nothing. */
export class Panel {
  readonly #sandbox: Sandbox;
  readonly #buttons: HTMLButtonElement[];
  readonly #body = make('section');
  #open: TabName | undefined;
  #close: (() => void) | undefined;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    const names = Object.keys(TABS) as TabName[];
    this.#buttons = names.map((name) => button(name, () => this.show(name === this.#open ? undefined : name)));
    element('panel').append(make('nav', {}, ...this.#buttons), this.#body);
    // A control that kept the focus would swallow the keys that fly the camera.
    this.#body.addEventListener('change', ({ target }) => (target as HTMLElement).blur());
    sandbox.app.onDispose(() => this.#close?.());
    this.show(innerWidth >= ROOMY_PIXELS && !sandbox.scene.controls ? 'Settings' : undefined);
  }

  /** With no name, the panel folds. */
  show(name: TabName | undefined): void {
    if (name === this.#open) return;
    this.#open = name;
    this.refresh();
  }

  /** Builds the open tab again, from the world as it is now. */
  refresh(): void {
    for (const tab of this.#buttons) tab.ariaExpanded = String(tab.textContent === this.#open);
    this.#close?.();
    this.#body.replaceChildren();
    this.#close = this.#open && TABS[this.#open](this.#body, this.#sandbox, () => this.refresh());
  }
}
