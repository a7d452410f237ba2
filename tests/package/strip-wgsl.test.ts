import { expect, test } from 'vitest';
import { stripWgsl } from '../../scripts/strip-wgsl.mjs';

// Here # stands for the $ of an expression.
const code = (text) => text.replaceAll('#', '$');
const stripped = (source) => stripWgsl(code(source));

test('the build strips comments and indents from WGSL, nested or not, and from nothing else', () => {
  const source =
    '// Křivánek\nf(/* wgsl */ `\n// Why.\nfn a() {\n  #{b && /* wgsl */ `c(); // How.\n  `}\n\n}`, `\n  // text\n`);';
  const lean = '// Křivánek\nf(/* wgsl */ `\nfn a(){#{b && /* wgsl */ `c();\n`}\n}`, `\n  // text\n`);';
  expect(stripped(source)).toBe(code(lean));
});

test('a comment that holds an expression stays a comment, on a line of its own', () => {
  expect(stripped('f(/* wgsl */ `\n  // Up to #{most} m.\n  a();`)')).toBe(
    code('f(/* wgsl */ `\n//Up to #{most} m.\na();`)'),
  );
});

test('spaces go only where the tokens stay the same', () => {
  const source = 'f(/* wgsl */ `let x: array<f32, 2> = a - -b / *c + #{d} - #{e} * 1.0;`)';
  expect(stripped(source)).toBe(code('f(/* wgsl */ `let x:array<f32,2> =a- -b/ *c+ #{d} - #{e} *1.;`)'));
});

const wgsl = (text) => stripped(`f(/* wgsl */ \`${text}\`)`).slice('f(/* wgsl */ `'.length, -2);

test('parameters and locals get letters, and members, attributes and what lies outside keep their names', () => {
  const given =
    'fn f(@builtin(position) position: vec4f) -> f32 { let size = view.size * a; return size.x + position.y; }';
  expect(wgsl(given)).toBe('fn f(@builtin(position)b:vec4f)->f32{let c=view.size*a;return c.x+b.y;}');
});

test('a function that holds only constants is shortened round them', () => {
  expect(wgsl('fn f(u: u32) -> u32 { let more = u - #{SIZE.most - 1}u; return more * #{STEP}u; }')).toBe(
    code('fn f(a:u32)->u32{let b=a- #{SIZE.most - 1}u;return b* #{STEP}u;}'),
  );
});

test.each([
  'fn f()->f32{let largest=largest(v);return largest;}',
  'fn f()->f32{if(b){let time=2;}return time;}',
  'fn f()->f32{for(var count=0;count<2;count++){}return count;}',
  'fn f(given:f32)->f32{let twice=2*given;#{more}return twice;}',
  'fn f(given:f32)->f32{let twice=2*given;#{MORE_WGSL}return twice;}',
])('a name that may stand for something else too is kept: %s', (text) => {
  expect(wgsl(text)).toBe(code(text));
});

test('zeros go only where the number stays the same', () => {
  expect(wgsl('x=0.0+10.0+0.05+10.5+1.05+1.0e3+100+0x0.5+v0.x')).toBe('x=0.+10.+.05+10.5+1.05+1.0e3+100+0x0.5+v0.x');
});

test('a constant that labels a case keeps its name', () => {
  const wgsl = 'fn pick(kind: u32) -> f32 { switch (kind) { case ROUND: { return 1.0; } default: { return 2.0; } } }\n';
  expect(stripWgsl(`const code = /* wgsl */ \`${wgsl}\`;`)).toContain('case ROUND:');
});
