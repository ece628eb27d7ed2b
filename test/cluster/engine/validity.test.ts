import { createAll } from './oracle';
import { Inventory } from '../../../src/model/inventory';
import { parseLabelSelector } from '../../../src/model/label-selector-syntax';
import { parseQuantity } from '../../../src/model/quantity';
import { selects } from '../../../src/model/selector';
import { taintFault } from '../../../src/model/taint';
import { Dice, times } from '../../support/dice';
import { hostOf, prepared } from '../../support/engine';
import { asking, nodeObject, podObject } from '../../support/objects';
import {
  POD_FIELDS,
  randomEffect,
  randomKey,
  randomQuantity,
  randomSelectorText,
  randomValue,
} from '../../support/random-fields';
import { ControlPlane } from '../support/control-plane';
import { inParallel } from '../support/wait';

const CASES = 600;
const REFUSED = 'refused';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
});
afterAll(() => plane.stop());

/** Both sides give each input the same answer, and neither refusals nor acceptances are rare. */
async function expectAgreement(inputs, ours, real) {
  const answers = await inParallel(inputs, real);
  const wrong = inputs.flatMap((input, index) => {
    const [answer, detail] = answers[index];
    return ours(input) === answer
      ? []
      : [`${JSON.stringify(input)}: we say ${ours(input)}, the server ${answer} (${detail})`];
  });
  expect({ count: wrong.length, first: wrong.slice(0, 8) }).toEqual({ count: 0, first: [] });
  const refused = answers.filter(([answer]) => answer === REFUSED).length;
  expect(Math.min(refused, inputs.length - refused)).toBeGreaterThan(inputs.length / 8);
}

async function dryRun(object, valueOf = (_stored) => 'accepted') {
  const stored = await plane.api.dryRun(object);
  return stored.refused ? [REFUSED, stored.refused] : [valueOf(stored)];
}

test.each(Object.keys(POD_FIELDS))('we refuse the same %s as the API server', async (subject) => {
  const dice = new Dice(subject.length);
  const podOf = (spec) => podObject('pod', spec, { labels: { app: 'web', track: '' } });
  await expectAgreement(
    times(CASES, () => POD_FIELDS[subject](dice)),
    (spec) => (prepared(podOf(spec)).refusals.length > 0 ? REFUSED : 'accepted'),
    (spec) =>
      dryRun(podOf(spec), (stored) => {
        // What the server has accepted and rewritten must read as valid too.
        expect(new Inventory().add(stored)).toEqual([]);
        return 'accepted';
      }),
  );
});

test('we refuse the same taints as the API server', async () => {
  const dice = new Dice(1);
  const taints = times(CASES, () => ({
    key: randomKey(dice),
    value: dice.maybe(0.7, () => randomValue(dice)),
    effect: randomEffect(dice),
  }));
  await expectAgreement(
    taints,
    (taint) => (taintFault(taint) ? REFUSED : 'accepted'),
    (taint) => dryRun(nodeObject('node', { taints: [taint] })),
  );
});

test('we read a quantity as the amount that the API server stores', async () => {
  const dice = new Dice(2);
  const podOf = (cpu) => podObject('pod', asking({ cpu }));
  await expectAgreement(
    times(2 * CASES, () => randomQuantity(dice)),
    (cpu) => (prepared(podOf(cpu)).refusals.length > 0 ? REFUSED : String(parseQuantity(cpu))),
    (cpu) =>
      dryRun(podOf(cpu), (stored) =>
        String(thousandths(stored.spec.containers[0].resources.limits.cpu)),
      ),
  );
});

test('a label selector lists the same nodes as at the API server', async () => {
  const dice = new Dice(3);
  const labels = {
    a: ['x', 'y', '', 'in'],
    n: ['2', '3', '05', 'x'],
    in: ['x', '3'],
    'x.io/b': ['y', ''],
  };
  const nodes = times(16, (index) =>
    nodeObject(`node-${index + 10}`, { labels: dice.record(labels, 0.7) }),
  );
  await createAll(plane.api, nodes);
  const hosts = nodes.map(hostOf);
  const ours = (text) => {
    const selector = parseLabelSelector(text);
    return 'message' in selector
      ? REFUSED
      : String(hosts.filter((host) => selects(selector, host.labels)).map(({ name }) => name));
  };
  await expectAgreement(
    times(3 * CASES, () => randomSelectorText(dice)),
    ours,
    (text) =>
      plane.api.list(`/api/v1/nodes?labelSelector=${encodeURIComponent(text)}`).then(
        (items) => [String(items.map(({ metadata }) => metadata.name))],
        (error) => [error.status === 400 ? REFUSED : 'failed', error.message],
      ),
  );
});

/** Reads the server's spelling of a rounded amount, without the parser under test. */
function thousandths(canonical) {
  const [, digits, unit] = /^\+?(\d*\.?\d*)(.*)$/.exec(canonical);
  const [whole, fraction = ''] = digits.split('.');
  const base = unit.endsWith('i') ? 1024n ** BigInt(' KMGTPE'.indexOf(unit[0])) : 1n;
  const decimal = unit.length > 1 ? Number(unit.slice(1)) : 3 * ('num kMGTPE'.indexOf(unit) - 3);
  const power = unit === '' || unit.endsWith('i') ? 0 : decimal;
  return (
    (BigInt(whole + fraction) * base * 10n ** BigInt(30 + power - fraction.length)) / 10n ** 27n
  );
}
