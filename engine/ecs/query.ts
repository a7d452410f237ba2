import { ScarpError } from '../errors.js';
import type { ComponentType } from './component.js';
import type { Membership } from './membership.js';
import { Selection } from './selection.js';

/** A query's term for entities that lack a component. */
export interface Without {
  readonly without: ComponentType;
}

/** A component that entities must have, or must lack. */
export type QueryTerm = ComponentType | Without;

const negations = new WeakMap<ComponentType, Without>();

/** A query term that matches entities which lack the component. */
export function without(component: ComponentType): Without {
  const term = negations.get(component) ?? { without: component };
  negations.set(component, term);
  return term;
}

interface TrieNode {
  readonly next: Map<QueryTerm, TrieNode>;
  selection?: Selection;
}

/** Keeps one selection for each list of terms that has been asked for. */
export class Queries {
  readonly #root: TrieNode = { next: new Map() };
  readonly #membersOf: (component: ComponentType) => Membership;

  constructor(membersOf: (component: ComponentType) => Membership) {
    this.#membersOf = membersOf;
  }

  find(terms: readonly QueryTerm[]): Selection {
    let node = this.#root;
    for (const term of terms) {
      let next = node.next.get(term);
      if (!next) {
        next = { next: new Map(), selection: undefined };
        node.next.set(term, next);
      }
      node = next;
    }
    node.selection ??= this.#compile(terms);
    return node.selection;
  }

  #compile(terms: readonly QueryTerm[]): Selection {
    const all: Membership[] = [];
    const none: Membership[] = [];
    for (const term of terms) {
      if ('without' in term) none.push(this.#membersOf(term.without));
      else all.push(this.#membersOf(term));
    }
    if (all.length > 0) return new Selection(all, none);
    throw new ScarpError('bad-usage', 'A query needs at least one component that its entities have.');
  }
}
