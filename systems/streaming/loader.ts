import type { ChunkInfo, LoadedChunk } from '../../assets/world/chunk.js';
import type { ChunkSource } from '../../assets/world/chunk-source.js';
import { retryAfter } from '../../engine/io/retry.js';
import type { ChunkEntities } from './chunk-entities.js';
import type { ChunkNode } from './chunk-node.js';
import type { Plan } from './plan.js';
import type { StreamingSettings } from './settings.js';

interface LoaderParts {
  readonly source: ChunkSource;
  readonly plan: Plan;
  readonly entities: ChunkEntities;
  readonly settings: StreamingSettings;
  /** A request has ended, between frames. Waiting for the next frame to ask for more would leave the source idle. `learnt` says whether the plan may be out of date. */
  onAnswer(learnt: boolean): void;
  onFailure(node: ChunkNode): void;
}

function isSameInfo(a: ChunkInfo, b: ChunkInfo): boolean {
  const sameBox = a.box.min.every((low, axis) => low === b.box.min[axis] && a.box.max[axis] === b.box.max[axis]);
  return sameBox && a.error === b.error && a.bytes === b.bytes && a.quadrants.length === b.quadrants.length;
}

/**
 * Loads what the plan wants, within the budgets. A chunk takes its share of the byte budget before it is asked for, and
 * what is no longer wanted stays as a cache until its bytes are needed.
 */
export class Loader {
  readonly #parts: LoaderParts;
  /** Every node that holds some of the budget. */
  readonly #charged = new Set<ChunkNode>();
  readonly #inFlight = new Set<ChunkNode>();
  #chargedBytes = 0;
  /** How many chunks may be spawned in this frame, and how many more asked for before the next. */
  #allowance = Infinity;
  #requestsLeft = Infinity;

  constructor(parts: LoaderParts) {
    this.#parts = parts;
  }

  get requestsInFlight(): number {
    return this.#inFlight.size;
  }

  /** Starts a frame. One in which no time passes, as in `app.settle`, has no limit. */
  allow(seconds: number): void {
    this.#allowance = seconds > 0 ? Math.max(1, Math.round(seconds * this.#parts.settings.chunksPerSecond)) : Infinity;
    this.#requestsLeft = this.#allowance;
  }

  /** Cancels what the plan has dropped, and asks for what it lacks. */
  request(): void {
    const { plan } = this.#parts;
    for (const node of this.#inFlight) {
      if (!plan.wants(node)) this.#cancel(node);
    }
    this.#makeRoom(0);
    if (this.#requestsLeft === 0) return;
    // Under a held brush every chunk nearby is out of date again at once, so in a fixed order only the first would be built.
    const behind = plan.wanted.filter((node) => node.backlog > 0 && !node.current);
    for (const node of behind.sort((a, b) => b.backlog - a.backlog)) {
      if (!this.#tryRequest(node)) return;
    }
    for (const node of plan.wanted) {
      if (!node.current && !this.#tryRequest(node)) return;
    }
  }

  /** Spawns the most urgent of the chunks that have arrived, and calls `onReplace` where one takes a drawn one's place. */
  upload(onReplace: (node: ChunkNode) => void): void {
    const { plan, entities, settings } = this.#parts;
    let bytes = 0;
    let count = 0;
    for (const node of plan.wanted) {
      if (!node.arrived) continue;
      if (bytes > 0 && bytes + node.info.bytes > settings.uploadBytesPerFrame) return;
      if (count++ === this.#allowance) return;
      bytes += node.info.bytes;
      const fade = node.spawned?.fade ?? 0;
      this.#despawn(node);
      const square = { level: node.address.level, region: node.region };
      node.spawned = entities.spawn(node.arrived, square, fade);
      node.arrived = null;
      this.#recharge(node);
      if (fade !== 0) onReplace(node);
    }
  }

  /** Frees the cached chunks that edits have outdated, and so the art of any layer that has gone. */
  evictOutdated(): void {
    for (const node of this.#charged) {
      const isOutdated = !node.current || (node.spawned !== null && node.arrived !== null);
      if (isOutdated && !node.pinned && !this.#parts.plan.wants(node)) this.#evict(node);
    }
  }

  /** Frees everything. */
  clear(): void {
    for (const node of this.#inFlight) this.#cancel(node);
    for (const node of this.#charged) this.#evict(node);
  }

  /** Returns false once no more requests can be made. */
  #tryRequest(node: ChunkNode): boolean {
    const { source, settings } = this.#parts;
    if (node.request || (node.failure && node.failure.retryAtMs > performance.now())) return true;
    if (this.#requestsLeft === 0) return false;
    if (this.#inFlight.size >= Math.min(settings.maxRequestsInFlight, source.capacity)) return false;
    if (source.hasRoomFor?.(node.address) === false) return true;
    if (!this.#makeRoom(node.info.bytes - node.charge)) return false;
    const request = new AbortController();
    const { edits, info, failure } = node;
    this.#requestsLeft--;
    node.request = request;
    node.backlog = 0;
    this.#inFlight.add(node);
    this.#recharge(node);
    const answer = (take: () => void): void => {
      if (node.request !== request) return;
      this.#endRequest(node);
      take();
      this.#parts.onAnswer(node.failure !== failure || !isSameInfo(node.info, info));
    };
    source.load(node.address, request.signal, node.reusable).then(
      (chunk) => answer(() => this.#admit(node, chunk, edits)),
      (error) => answer(() => this.#fail(node, error)),
    );
    return true;
  }

  /** A live chunk may turn out larger than its guess. If it does not fit, it is dropped, and plans now know its size. */
  #admit(node: ChunkNode, chunk: LoadedChunk, edits: number): void {
    const { info } = chunk;
    node.failure = null;
    node.learn(info);
    if (!this.#makeRoom(info.bytes - node.charge)) {
      if (!node.arrived) return;
      node.arrived = null;
      node.loadedEdits = -1;
    } else {
      node.arrived = chunk;
      node.loadedEdits = edits;
    }
    this.#recharge(node);
  }

  #fail(node: ChunkNode, error: Error): void {
    const retry = retryAfter(error, node.failure, this.#parts.settings.retrySeconds);
    node.failure = { ...retry, error, retryAtMs: performance.now() + retry.delayMs };
    this.#parts.onFailure(node);
  }

  #cancel(node: ChunkNode): void {
    node.request?.abort();
    this.#endRequest(node);
  }

  #endRequest(node: ChunkNode): void {
    node.request = null;
    this.#inFlight.delete(node);
    this.#recharge(node);
  }

  /** Evicts the chunks that were wanted longest ago until `bytes` more would fit. Returns whether they do. */
  #makeRoom(bytes: number): boolean {
    const { plan, settings } = this.#parts;
    const limit = settings.maxResidentBytes - Math.max(0, bytes);
    if (this.#chargedBytes <= limit) return true;
    const spare: ChunkNode[] = [];
    for (const node of this.#charged) {
      if (!node.pinned && !plan.wants(node)) spare.push(node);
    }
    for (const node of spare.sort((a, b) => a.wantedIn - b.wantedIn)) {
      this.#evict(node);
      if (this.#chargedBytes <= limit) return true;
    }
    return bytes <= 0;
  }

  #despawn({ spawned, arrived }: ChunkNode): void {
    const { entities, settings } = this.#parts;
    if (!spawned) return;
    entities.despawn(spawned);
    if (settings.freeEvictedChunks) entities.drop(spawned, arrived);
  }

  #evict(node: ChunkNode): void {
    this.#despawn(node);
    node.spawned = null;
    node.arrived = null;
    node.loadedEdits = -1;
    this.#cancel(node);
  }

  /** New content takes the place of the old within one frame, so a node is charged for the larger of the two. */
  #recharge(node: ChunkNode): void {
    const charge = Math.max(node.spawned?.info.bytes ?? 0, node.request || node.arrived ? node.info.bytes : 0);
    this.#chargedBytes += charge - node.charge;
    node.charge = charge;
    if (charge > 0) this.#charged.add(node);
    else this.#charged.delete(node);
  }
}
