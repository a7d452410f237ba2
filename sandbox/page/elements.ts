// The page's own elements. Text is only ever set as text, since it may hold a user's file names.
import { SCENE_NAMES } from 'scarp/scenes';

export function element<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return make('button', { type: 'button', onclick }, label);
}

/** A list to choose from, given each value with its label. */
export function select(labels: readonly (readonly [value: string, label: string])[], value: string): HTMLSelectElement {
  return make('select', {}, ...labels.map(([own, label]) => new Option(label, own, false, own === value)));
}

export function labelled(label: string, ...controls: HTMLElement[]): HTMLElement {
  return make('label', { className: 'row' }, make('span', { title: label }, label), make('div', {}, ...controls));
}

/** Keeps a drag's events coming to an element. A locked pointer cannot leave it, and may not be captured. */
export function capturePointer(target: HTMLElement, { pointerId }: PointerEvent): void {
  if (!document.pointerLockElement) target.setPointerCapture(pointerId);
}

export function listControls(controls: Readonly<Record<string, string>>): void {
  element('controls').replaceChildren(
    ...Object.entries(controls).flatMap(([keys, effect]) => [make('dt', {}, keys), make('dd', {}, effect)]),
  );
}

export function listScenes(current?: string): void {
  const links = [
    ...SCENE_NAMES.map((name) => [name, `./?scene=${name}`]),
    ['paths', './paths.html'],
    ['examples', './examples.html'],
    ['reference', './reference/index.html'],
  ];
  element('scenes').replaceChildren(
    make('b', {}, 'Scarp'),
    ...links.map(([name, href]) => make('a', { href, ariaCurrent: name === current ? 'page' : null }, name)),
  );
}
