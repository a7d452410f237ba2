import { is } from '../../engine/check/is.js';

export const isElement = is.where(
  'an element',
  (element) => (element as HTMLElement | null)?.appendChild !== undefined,
);

/** Gives the page some rules, which any of its own override. Returns what takes them away. */
export function addStyles(rules: string): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer scarp { ${rules} }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}

export function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: HTMLElement,
  tag: Tag,
  className = '',
): HTMLElementTagNameMap[Tag] {
  return Object.assign(parent.appendChild(document.createElement(tag)), { className });
}
