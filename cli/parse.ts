// Parsers for the values of flags. Commander names the flag and the value in front of each message.
import { InvalidArgumentError } from 'commander';

interface Limits {
  readonly min?: number;
  readonly max?: number;
  /** An exclusive lower bound. */
  readonly above?: number;
}

function toNumber(text: string): number {
  return text.trim() === '' ? Number.NaN : Number(text);
}

/** The numbers between the commas, with NaN for whatever is not one. */
export function numbersIn(text: string): number[] {
  return text.split(',').map(toNumber);
}

function within(value: number, { min = -Infinity, max = Infinity, above = -Infinity }: Limits): boolean {
  return Number.isFinite(value) && value >= min && value <= max && value > above;
}

function describe({ min, max, above }: Limits): string {
  const parts = [
    above === undefined ? '' : ` above ${above}`,
    min === undefined ? '' : ` of at least ${min}`,
    max === undefined ? '' : ` of at most ${max}`,
  ];
  return parts.filter(Boolean).join(' and');
}

export function decimal(limits: Limits = {}): (text: string) => number {
  return (text) => {
    if (within(toNumber(text), limits)) return Number(text);
    throw new InvalidArgumentError(`Give a number${describe(limits)}.`);
  };
}

export function whole(limits: Limits = {}): (text: string) => number {
  return (text) => {
    if (Number.isInteger(toNumber(text)) && within(Number(text), limits)) return Number(text);
    throw new InvalidArgumentError(`Give a whole number${describe(limits)}.`);
  };
}

/** Two numbers with a comma between them. `form` shows the user what they mean, as in "LOW,HIGH". */
export function pair(form: string): (text: string) => [number, number] {
  return (text) => {
    const numbers = numbersIn(text);
    if (numbers.length === 2 && numbers.every(Number.isFinite)) return [numbers[0], numbers[1]];
    throw new InvalidArgumentError(`Give two numbers, as ${form}.`);
  };
}

/** The largest texture that WebGPU's default limits allow. */
const MAX_SIDE = 8192;

export function pictureSize(text: string): [number, number] {
  const sides = /^(\d+)x(\d+)$/i.exec(text)?.slice(1).map(Number);
  if (sides?.every((side) => within(side, { min: 1, max: MAX_SIDE }))) return [sides[0], sides[1]];
  throw new InvalidArgumentError(`Give WIDTHxHEIGHT in pixels, each from 1 to ${MAX_SIDE}, as in 1280x720.`);
}
