import { type World as Membership, Not, type QueryResult, query } from 'bitecs';
import { ScarpError } from '../errors.js';
import type { ComponentType } from './component.js';
import type { Table } from './table.js';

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

interface CachedQuery {
  readonly tables: readonly Table[];
  readonly tokens: readonly object[];
  version: number;
  entities: Uint32Array;
}

interface TrieNode {
  readonly next: Map<QueryTerm, TrieNode>;
  cached?: CachedQuery;
}

/**
 * Query results as snapshots in entity order. bitecs hands out its live list, which skips entities when it is changed
 * in a loop, and which churn shuffles until loops over columns miss the cache.
 */
export class Queries {
  readonly #root: TrieNode = { next: new Map() };
  readonly #membership: Membership;
  readonly #tableOf: (component: ComponentType) => Table;
  #marks = new Uint8Array(0);

  constructor(membership: Membership, tableOf: (component: ComponentType) => Table) {
    this.#membership = membership;
    this.#tableOf = tableOf;
  }

  run(terms: readonly QueryTerm[]): Uint32Array {
    const cached = this.#find(terms);
    let version = 0;
    for (const table of cached.tables) version += table.version;
    if (version !== cached.version) {
      cached.entities = this.#inOrder(query(this.#membership, [...cached.tokens]), cached.entities);
      cached.version = version;
    }
    return cached.entities;
  }

  #find(terms: readonly QueryTerm[]): CachedQuery {
    let node = this.#root;
    for (const term of terms) {
      let next = node.next.get(term);
      if (!next) {
        next = { next: new Map() };
        node.next.set(term, next);
      }
      node = next;
    }
    node.cached ??= this.#compile(terms);
    return node.cached;
  }

  #compile(terms: readonly QueryTerm[]): CachedQuery {
    if (terms.every((term) => 'without' in term)) {
      throw new ScarpError('bad-usage', 'A query needs at least one component that its entities have.');
    }
    const tables = terms.map((term) => this.#tableOf('without' in term ? term.without : term));
    const tokens = tables.map(({ token }, i) => ('without' in terms[i] ? Not(token) : token));
    return { tables, tokens, version: -1, entities: new Uint32Array(0) };
  }

  /** A counting sort, since ids are distinct and dense. An unchanged result keeps its array. */
  #inOrder(entities: QueryResult, previous: Uint32Array): Uint32Array {
    let highest = 0;
    for (let i = 0; i < entities.length; i++) highest = Math.max(highest, entities[i]);
    if (highest >= this.#marks.length) this.#marks = new Uint8Array(2 * highest + 1);
    const marks = this.#marks;
    for (let i = 0; i < entities.length; i++) marks[entities[i]] = 1;
    const unchanged = previous.length === entities.length && previous.every((entity) => marks[entity] === 1);
    const sorted = unchanged ? previous : new Uint32Array(entities.length);
    for (let entity = 0, count = 0; count < sorted.length; entity++) {
      sorted[count] = entity;
      count += marks[entity];
      marks[entity] = 0;
    }
    return sorted;
  }
}
