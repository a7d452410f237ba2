import { printable } from '../printable.js';

/** HTML that `html` built, as against text. */
export interface Markup {
  readonly source: string;
}

type Part = string | number | Markup | readonly Markup[];

function sourceOf(part: Part): string {
  if (typeof part !== 'object')
    return printable(String(part)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return 'source' in part ? part.source : part.map(sourceOf).join('');
}

/** A template tag that escapes every string put into it, so that no name can become markup by an oversight. */
export function html(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  return { source: String.raw({ raw: fixed }, ...parts.map(sourceOf)) };
}
