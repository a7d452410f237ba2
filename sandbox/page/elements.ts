// The page's own elements. Text is only ever set as text, since it may hold a user's file names.

import { SCENE_NAMES } from 'scarp/scenes';

const NOTICE_MS = 10_000;

export function element<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

let hideMessage: ReturnType<typeof setTimeout> | undefined;

/** A message that stays. */
export function showError(error: unknown): void {
  clearTimeout(hideMessage);
  element('message').textContent = error instanceof Error ? error.message : String(error);
  element('message').hidden = false;
}

/** A message that goes away by itself. */
export function showNotice(text: string): void {
  showError(text);
  hideMessage = setTimeout(() => {
    element('message').hidden = true;
  }, NOTICE_MS);
}

export function listControls(controls: Readonly<Record<string, string>>): void {
  const withText = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  element('controls').replaceChildren(
    ...Object.entries(controls).flatMap(([keys, effect]) => [withText('dt', keys), withText('dd', effect)]),
  );
}

export function listScenes(): void {
  const links = [...SCENE_NAMES.map((name) => [name, `./?scene=${name}`]), ['paths', './paths.html']];
  element('scenes').replaceChildren(
    ...links.map(([textContent, href]) => Object.assign(document.createElement('a'), { textContent, href })),
  );
}
