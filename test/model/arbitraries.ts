import fc from 'fast-check';

const name = fc.stringMatching(/^[A-Za-z0-9]([-A-Za-z0-9_.]{0,8}[A-Za-z0-9])?$/);

export const validKey = fc
  .tuple(
    fc.constantFrom('', 'example.com/', 'a-b.0/'),
    fc.oneof(name, fc.constantFrom('in', 'notin')),
  )
  .map((parts) => parts.join(''));
export const validValue = fc.oneof(name, fc.constantFrom('', 'in', 'true', '010'));
