import * as fc from 'fast-check';
import { maySelectDevice, surelySelectsDevice } from '../../src/model/devices';
import { readDeviceSelector } from '../../src/model/read/device-selector';
import { Field } from '../../src/model/read/field';

const word = fc.constantFrom('a', 'b');
const equality = fc.oneof(
  word.map((value) => `device.driver == "${value}"`),
  word.map((value) => `device.attributes['a'].type=='${value}'`),
);
const term = fc.oneof(
  equality,
  equality.map((text) => `!(${text})`),
  fc.tuple(equality, equality).map(([a, b]) => `!(${a} && ${b} && true)`),
);
const expression = fc
  .tuple(term, fc.array(fc.tuple(fc.constantFrom(' && ', ' &&\n', ' || '), term), { maxLength: 3 }))
  .map((parts) => parts.flat(2).join(''));

const selectorOf = (text) => readDeviceSelector(Field.root([{ cel: { expression: text } }], []));

test('what is read of a selector never contradicts its value', () => {
  const property = fc.property(expression, word, word, (text, driver, type) => {
    // These expressions mean in JavaScript what they do in CEL.
    const value = new Function('device', `return ${text}`)({ driver, attributes: { a: { type } } });
    const device: any = { attributes: new Map(Object.entries({ driver, 'a/type': type })) };
    const selector = selectorOf(text);
    if (value) expect(maySelectDevice(selector, device)).toBe(true);
    else expect(surelySelectsDevice(selector, device)).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["device.driver == 'a' && device.attributes['a'].type == 'gpu'\n", 2, false],
  ["device.driver == 'a' && device.capacity['a'].memory.isGreaterThan(quantity('1Gi'))", 1, true],
  ["device.driver == 'a' && true ? true : true", 0, true],
])('%j has %i equalities, and needs CEL: %s', (text, count, needsCel) => {
  expect(selectorOf(text).equals).toHaveLength(count);
  expect(selectorOf(text).needsCel).toBe(needsCel);
});
