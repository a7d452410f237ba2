import type { App } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { messageOf } from '../../engine/errors.js';
import { addStyles, append, isElement } from './page.js';

/** What `showLoadingScreen` takes. */
export interface LoadingScreenOptions {
  /** Default: "Loading". */
  readonly title?: string;
  /** Default: the page's body. */
  readonly parent?: HTMLElement;
}

/** A screen that covers the page while a game loads. */
export interface LoadingScreen {
  /** Counts a game's own work in the bar, and gives it back. If it fails, the screen says why. */
  track<Result>(work: Promise<Result>): Promise<Result>;
  close(): void;
}

const OPTIONS = is.object<LoadingScreenOptions>({ title: is.string, parent: isElement });

const STYLES = `
  .scarp-loading { position: fixed; inset: 0; z-index: 1000; display: grid; place-content: center; justify-items: center; gap: 14px;
    padding: 24px; color: white; background: #14110f; font: 18px system-ui; text-align: center }
  .scarp-loading progress { width: min(320px, 70vw); accent-color: #f0913c }`;

/** Its bar is the mean of what has been tracked, and of the app's background work. With no page, it shows nothing. */
export function showLoadingScreen(app: App, options: LoadingScreenOptions = {}): LoadingScreen {
  check('showLoadingScreen()', options, OPTIONS);
  const { title = 'Loading', parent = globalThis.document?.body } = options;
  if (!parent) return { track: (work) => work, close: () => undefined };
  const removeStyles = addStyles(STYLES);
  const screen = append(parent, 'div', 'scarp-loading');
  const heading = Object.assign(append(screen, 'div'), { role: 'status', textContent: title });
  const bar = Object.assign(append(screen, 'progress'), { value: 0, ariaLabel: title });
  /** The share that is done of each thing that has been seen under way. */
  const shares = new Map<unknown, number>();
  let request = 0;

  function update(): void {
    const unfinished = app.progress;
    for (const key of shares.keys()) if (typeof key === 'string') shares.set(key, 1);
    for (const [name, share] of unfinished) shares.set(name, share);
    // More work comes to light as loading goes on, and a bar that went back would look broken.
    bar.value = Math.max(bar.value, [...shares.values()].reduce((sum, share) => sum + share, 0) / (shares.size || 1));
    request = requestAnimationFrame(update);
  }

  function close(): void {
    cancelAnimationFrame(request);
    screen.remove();
    removeStyles();
  }

  update();
  app.onDispose(close);
  return {
    close,
    track(work) {
      shares.set(work, 0);
      work.then(
        () => shares.set(work, 1),
        (fault) => {
          Object.assign(heading, { role: 'alert', textContent: messageOf(fault) });
          bar.hidden = true;
        },
      );
      return work;
    },
  };
}
