/**
 * Where systems meet, and the parts of the engine that the built-in ones are made of.
 * @experimental
 * @module
 */
export { readBytes, toUrl } from '#platform/engine/io/read';
export { isMaterial, isMesh } from '../assets/geometry/checks.js';
export { checkOrder, type Ordered, sortByOrder } from '../engine/app/order.js';
export { type Growable, withRoom } from '../engine/arrays.js';
export { suggest } from '../engine/check/spelling.js';
export type { BatchColumn, ComponentBatch } from '../engine/ecs/batch.js';
export { isComponent } from '../engine/ecs/component.js';
export type { Change } from '../engine/ecs/deferral.js';
export type { Listeners } from '../engine/ecs/listeners.js';
export type { SharedState } from '../engine/ecs/shared-state.js';
export { Table, type TableSlot } from '../engine/ecs/table.js';
export type { Watch } from '../engine/ecs/watch.js';
export { MAX_ENTITIES } from '../engine/ecs/world.js';
export { messageOf } from '../engine/errors.js';
export { isLocation, isSignal, orIndex } from '../engine/io/checks.js';
export { ReadError, type ReadFailure } from '../engine/io/read-error.js';
export { FIRST_RETRY_SECONDS, pause, type Retry, retryAfter } from '../engine/io/retry.js';
export { type CallOptions, type ResultOf, WorkerClient, type WorkerOptions } from '../engine/workers/client.js';
export { type PoolOptions, WorkerPool } from '../engine/workers/pool.js';
export type { Service, WorkerSource } from '../engine/workers/protocol.js';
export { type Revision, RevisionReceiver, RevisionSender } from '../engine/workers/revisions.js';
export { serve } from '../engine/workers/serve.js';
export { buffersOf, Transferred, transferred } from '../engine/workers/transfer.js';
export { type CameraArea, cameraArea, drawnCameras, mainCamera } from './camera.js';
export { type GroundLook, GroundMaterials } from './ground-materials.js';
export { type LampColumns, lampReach } from './lamp-reach.js';
export { spawnedParts } from './model.js';
export { lensOf } from './projection.js';
export { regionAbout } from './region-about.js';
export { type LoadScope, type SavedState, type SavedStateRegistry, SavedStates, type SaveScope } from './saved.js';
export { SceneGraph, type SceneGraphView } from './transform.js';
