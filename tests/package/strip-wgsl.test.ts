import { expect, test } from 'vitest';
import { stripWgsl } from '../../scripts/strip-wgsl.mjs';

// Here # stands for the $ of an expression.
const code = (text) => text.replaceAll('#', '$');
const stripped = (source) => stripWgsl(code(source));

test('the build strips comments and indents from WGSL, nested or not, and from nothing else', () => {
  const source =
    '// Křivánek\nf(/* wgsl */ `\n// Why.\nfn a() {\n  #{b && /* wgsl */ `c(); // How.\n  `}\n\n}`, `\n  // text\n`);';
  const lean = '// Křivánek\nf(/* wgsl */ `\nfn a(){\n#{b && /* wgsl */ `c();\n`}\n}`, `\n  // text\n`);';
  expect(stripped(source)).toBe(code(lean));
});

test('a comment that holds an expression stays a comment, on a line of its own', () => {
  expect(stripped('f(/* wgsl */ `\n  // Up to #{most} m.\n  a();`)')).toBe(
    code('f(/* wgsl */ `\n//Up to #{most} m.\na();`)'),
  );
});

test('spaces go only where the tokens stay the same', () => {
  const source = 'f(/* wgsl */ `let x: array<f32, 2> = a - -b / *c + #{d} - #{e} * 1.0;`)';
  expect(stripped(source)).toBe(code('f(/* wgsl */ `let x:array<f32,2> =a- -b/ *c+ #{d} - #{e} *1.0;`)'));
});
