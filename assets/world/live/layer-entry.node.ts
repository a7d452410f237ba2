/** In Node a layer's worker has an entry of Scarp's, which imports the layer's module. */
export function serveLayersIfInWorker(): void {}
