// DWAA and DWAB: colours go through a lossy cosine transform, alpha is run-length coded, and the rest is deflated.
import { viewOf } from '../../bytes.js';
import { fromHalfFloat, toHalfFloat } from '../../half-float.js';
import { decodeCosines } from './dwa-cosines.js';
import { type BlockShape, type Channel, nameAt } from './header.js';
import { decodeHuffman } from './huffman.js';
import { interleaveRows } from './planes.js';
import { expandRuns, inflate, undoPrediction } from './zip.js';

const HEADER_BYTES = 88;
const SCHEMES = ['deflate', 'cosine', 'runs'] as const;
const TYPES = ['uint', 'half', 'float'];
/** A block's own sizes may claim at most this many times what it unpacks to, since it is padded to 8 × 8. */
const MOST_PADDING = 128;

/** How the channels of one name and type are stored. */
interface Rule {
  readonly suffix: string;
  readonly type: string;
  readonly scheme: (typeof SCHEMES)[number];
  /** 0 to 2 for red, green and blue, which are stored together as luma and chroma. Otherwise −1. */
  readonly colour: number;
  readonly anyCase: boolean;
}

function readRules(bytes: Uint8Array): Rule[] {
  const rules: Rule[] = [];
  for (let at = 2; at < bytes.length; at += 2) {
    const suffix = nameAt(bytes, at);
    at += suffix.length + 1;
    const flags = bytes[at];
    const [scheme, type] = [SCHEMES[(flags >> 2) & 3], TYPES[bytes[at + 1]]];
    if (!scheme) throw new Error('a block names an unknown way of packing');
    rules.push({ suffix, type, scheme, colour: (flags >> 4) - 1, anyCase: (flags & 1) === 1 });
  }
  return rules;
}

function ruleOf({ name, type }: Channel, rules: readonly Rule[]): Rule | undefined {
  const suffix = name.slice(name.lastIndexOf('.') + 1);
  return rules.find((rule) => rule.type === type && rule.suffix === (rule.anyCase ? suffix.toLowerCase() : suffix));
}

/** The channels that are transformed, in the order of their coefficients: each layer's colours, and then single ones. */
function cosineGroups(channels: readonly Channel[], rules: readonly Rule[]): Channel[][] {
  const lossy = channels.filter((channel) => ruleOf(channel, rules)?.scheme === 'cosine');
  const layerOf = ({ name }: Channel): string => name.slice(0, name.lastIndexOf('.') + 1);
  const triples = [...new Set(channels.map(layerOf))]
    .map((layer) =>
      [0, 1, 2].flatMap(
        (colour) => lossy.find((one) => layerOf(one) === layer && ruleOf(one, rules)?.colour === colour) ?? [],
      ),
    )
    .filter((group) => group.length === 3);
  return [...triples, ...lossy.filter((channel) => !triples.flat().includes(channel)).map((channel) => [channel])];
}

let linearHalves: Uint16Array | undefined;

/** Values were stored with a gamma of 2.2 up to 1, and as logarithms above it. */
function toLinear(halves: Uint16Array): Uint16Array {
  linearHalves ??= Uint16Array.from({ length: 2 ** 16 }, (_, half) => {
    const stored = fromHalfFloat(half);
    const size = Math.abs(stored);
    return size < Infinity
      ? toHalfFloat(Math.sign(stored) * (size <= 1 ? size ** 2.2 : Math.exp(2.2 * (size - 1))))
      : 0;
  });
  const table = linearHalves;
  return halves.map((half) => table[half]);
}

/** From all the samples' first bytes, then all their second ones, and so on. */
function joinBytes(split: Uint8Array, bytes: number): Uint8Array {
  return split.map((_, at) => split[(at % bytes) * (split.length / bytes) + Math.floor(at / bytes)]);
}

export function unpackDwa(packed: Uint8Array, shape: BlockShape, length: number): Uint8Array {
  const view = viewOf(packed);
  const sizes = Array.from({ length: HEADER_BYTES / 8 }, (_, field) => Number(view.getBigUint64(8 * field, true)));
  const [
    version,
    plainLength,
    plainBytes,
    acBytes,
    dcBytes,
    runBytes,
    runCodes,
    runLength,
    acCount,
    dcCount,
    acPacking,
  ] = sizes;
  if (version !== 2) throw new Error(`a block has version ${version} of DWA, and only 2 is read`);
  if (Math.max(plainLength, runCodes, runLength, acCount, dcCount) > MOST_PADDING * length) {
    throw new Error('a block claims too much');
  }
  let at = HEADER_BYTES;
  const [ruleList, plain, ac, dc, runs] = [view.getUint16(at, true), plainBytes, acBytes, dcBytes, runBytes].map(
    (size) => {
      at += size;
      return packed.subarray(at - size, at);
    },
  );
  const rules = readRules(ruleList);
  const wordsOf = ({ buffer, length }: Uint8Array): Uint16Array => new Uint16Array(buffer, 0, length / 2);
  const planes = new Map<Channel, ArrayBufferView>();
  if (dcCount > 0) {
    const coefficients = {
      ac: acPacking === 0 ? decodeHuffman(ac, acCount) : wordsOf(inflate(ac, 2 * acCount)),
      dc: wordsOf(undoPrediction(inflate(dc, 2 * dcCount))),
    };
    for (const group of cosineGroups(shape.channels, rules)) {
      for (const [index, stored] of decodeCosines(coefficients, shape, group.length).entries()) {
        const halves = group.length === 1 && group[0].isLinear ? stored : toLinear(stored);
        planes.set(group[index], group[index].type === 'half' ? halves : Float32Array.from(halves, fromHalfFloat));
      }
    }
  }
  const rest = {
    deflate: plainLength > 0 ? inflate(plain, plainLength) : plain,
    runs: runLength > 0 ? expandRuns(inflate(runs, runCodes), runLength) : runs,
  };
  const ordered = shape.channels.map((channel) => {
    const scheme = ruleOf(channel, rules)?.scheme ?? 'deflate';
    const size = channel.bytes * shape.columns * shape.rows;
    if (scheme === 'cosine') return planes.get(channel) ?? new Uint8Array();
    const own = rest[scheme].subarray(0, size);
    rest[scheme] = rest[scheme].subarray(size);
    return scheme === 'runs' ? joinBytes(own, channel.bytes) : own;
  });
  return interleaveRows(ordered, shape);
}
