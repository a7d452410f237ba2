// What Scarp uses of the decoders that scripts/bundle-decoders.mjs makes.

declare module '#decoders/webp' {
  interface WebP {
    decode(bytes: Uint8Array): { width: number; height: number; data: Uint8ClampedArray<ArrayBuffer> } | null;
  }
  export default function load(): Promise<WebP>;
}

declare module '#decoders/basis' {
  interface Ktx2File {
    isValid(): boolean;
    startTranscoding(): boolean;
    getImageTranscodedSizeInBytes(level: number, layer: 0, face: 0, format: number): number;
    transcodeImage(
      into: Uint8Array,
      level: number,
      layer: 0,
      face: 0,
      format: number,
      ...defaults: [0, -1, -1]
    ): number;
    close(): void;
    delete(): void;
  }
  interface Basis {
    readonly KTX2File: new (bytes: Uint8Array) => Ktx2File;
    initializeBasis(): void;
  }
  export default function load(): Promise<Basis>;
}

declare module '#decoders/draco' {
  interface Mesh {
    num_faces(): number;
    num_points(): number;
  }
  interface Attribute {
    readonly ptr: number;
    num_components(): number;
  }
  interface Decoder {
    DecodeArrayToMesh(bytes: Int8Array, length: number, into: Mesh): { ok(): boolean; error_msg(): string };
    GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
    GetAttributeDataArrayForAllPoints(
      mesh: Mesh,
      attribute: Attribute,
      type: number,
      bytes: number,
      at: number,
    ): boolean;
    GetTrianglesUInt32Array(mesh: Mesh, bytes: number, at: number): boolean;
  }
  interface Draco extends Record<`DT_${'INT8' | 'UINT8' | 'INT16' | 'UINT16' | 'UINT32' | 'FLOAT32'}`, number> {
    readonly Decoder: new () => Decoder;
    readonly Mesh: new () => Mesh;
    readonly HEAPU8: Uint8Array;
    _malloc(bytes: number): number;
    _free(at: number): void;
    destroy(object: Decoder | Mesh): void;
  }
  export default function load(): Promise<Draco>;
}
