import { type Binding, Input } from '../../components/input.js';
import type { Plugin } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { Actions, isBindings } from './actions.js';
import { gamepadPoller } from './gamepad.js';
import { listenToKeyboard } from './keyboard.js';
import { listenToPointer } from './pointer.js';

/** What the `input` plugin takes. */
export interface InputOptions {
  /** Where the pointer is read, usually the canvas. Without one no device is read, and input can only be scripted. */
  readonly element?: HTMLElement;
  readonly actions?: Readonly<Record<string, readonly Binding[]>>;
}

const OPTIONS = is.object<InputOptions>({
  element: is.where('an element', (element) => (element as HTMLElement | null)?.addEventListener !== undefined),
  actions: isBindings,
});

/** It listens on the window, since a touch on a page's own buttons tells as much as one on the picture. */
function followPointerType(actions: Actions, signal: AbortSignal): void {
  if (matchMedia('(pointer: coarse)').matches) actions.device = 'touch';
  const onDown = ({ pointerType }: PointerEvent): void => {
    actions.device = pointerType === 'mouse' ? 'keyboard' : 'touch';
  };
  window.addEventListener('pointerdown', onDown, { signal, capture: true });
}

/** Named actions over keyboard, pointer, touch and gamepad, in the `Input` resource. Add it before what reads them. */
export function input(options: InputOptions = {}): Plugin {
  check('input()', options, OPTIONS);
  const { element, actions: bindings = {} } = options;
  return {
    name: 'input',
    setup(app) {
      const actions = new Actions();
      actions.bind(bindings);
      app.world.setResource(Input, actions);
      if (element) {
        const listening = new AbortController();
        followPointerType(actions, listening.signal);
        listenToKeyboard(actions, listening.signal);
        listenToPointer(actions, element, listening.signal);
        app.addSystem('input', 'input.gamepad', gamepadPoller(actions));
        app.onDispose(() => listening.abort());
      }
      app.addSystem('input', 'input.frame', ({ dt }) => {
        actions.beginFrame();
        // Clicks in a pause menu must not reach the simulation when it resumes.
        if (app.paused && dt === 0) actions.skipFixedStep();
      });
      app.addSystem('fixed', 'input.step', () => actions.beginFixedStep());
      app.addSystem('update', 'input.resume', () => actions.endFixedSteps());
    },
  };
}
