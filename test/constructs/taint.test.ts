import { Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as fc from 'fast-check';
import { Taint, TaintEffect, Toleration } from '../../src';

describe('Taint', () => {
  test('has the effects of cdk8s-plus', () => {
    expect({ ...TaintEffect }).toEqual({ ...kplus.TaintEffect });
  });

  test.each([
    ['dedicated=gpu:NoSchedule', Taint.noSchedule('dedicated', 'gpu')],
    ['example.com/a=010:PreferNoSchedule', Taint.preferNoSchedule('example.com/a', '010')],
    ['drain:NoExecute', Taint.noExecute('drain')],
    ['drain:NoExecute', Taint.noExecute('drain', '')],
    ['node-role.kubernetes.io/control-plane:NoSchedule', Taint.CONTROL_PLANE],
    ['node.kubernetes.io/unreachable:NoExecute', Taint.UNREACHABLE],
  ])('%s is printed and parsed as kubectl spells it', (text, taint) => {
    expect(String(taint)).toBe(text);
    expect(Taint.parse(text)).toEqual(taint);
  });

  test('any taint survives printing and parsing', () => {
    const name = fc.stringMatching(/^[a-zA-Z0-9]([-_.a-zA-Z0-9]{0,20}[a-zA-Z0-9])?$/);
    const makers = fc.constantFrom(Taint.noSchedule, Taint.noExecute, Taint.preferNoSchedule);
    fc.assert(
      fc.property(
        makers,
        fc.constantFrom('', 'example.com/'),
        name,
        fc.option(name, { nil: undefined }),
        (make, prefix, key, value) => {
          const taint = make(prefix + key, value);
          expect(Taint.parse(String(taint))).toEqual(taint);
        },
      ),
      { seed: 1 },
    );
  });

  test.each([
    [() => Taint.parse('a=b:NO_SCHEDULE'), /"NO_SCHEDULE".*\n.*fix: spell it NoSchedule/],
    [() => Taint.parse('a=b:noschedule'), /fix: spell it NoSchedule/],
    [() => Taint.parse('a=b:PREFER_NO_SCHEDULE'), /fix: spell it PreferNoSchedule/],
    [() => Taint.parse('a=b'), /"a=b" is not a taint.*\n.*key=value:Effect/],
    [() => Taint.noSchedule(''), /key is "", but must be/],
    [() => Taint.noSchedule(undefined), /key is undefined/],
    [
      () => Taint.noSchedule('env=production'),
      /give the key "env" and the value "production" separately/,
    ],
    [() => Taint.noSchedule('a', 'two words'), /"two words" is not valid.*\n.*"two-words"/],
    [() => Taint.noSchedule('a', true as any), /put it in quotes: "true"/],
    [() => Taint.noSchedule('a'.repeat(64)), /at most 63/],
  ])('refuses %s', (make, message) => {
    expect(make).toThrow(message);
  });

  test('cannot be changed', () => {
    expect(() => Object.assign(Taint.CONTROL_PLANE, { key: 'other' })).toThrow(TypeError);
  });
});

describe('Toleration', () => {
  const minute = { evictAfter: Duration.minutes(1) };

  test.each([
    [
      Toleration.of(Taint.noSchedule('a', 'b')),
      { key: 'a', operator: 'Equal', value: 'b', effect: 'NoSchedule' },
    ],
    [Toleration.of(Taint.noSchedule('a')), { key: 'a', operator: 'Exists', effect: 'NoSchedule' }],
    [
      Toleration.of(Taint.noExecute('a'), minute),
      { key: 'a', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 60 },
    ],
    [
      Toleration.of(Taint.noExecute('a'), { evictAfter: Duration.seconds(0) }),
      { key: 'a', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 0 },
    ],
    [Toleration.equal('a', 'b'), { key: 'a', operator: 'Equal', value: 'b' }],
    [Toleration.exists('a'), { key: 'a', operator: 'Exists' }],
    [Toleration.everything(), { operator: 'Exists' }],
    [
      Toleration.everything({ effect: TaintEffect.NO_SCHEDULE }),
      { operator: 'Exists', effect: 'NoSchedule' },
    ],
  ])('%s has the fields that Kubernetes expects', (toleration, fields) => {
    expect({ ...toleration }).toEqual(fields);
  });

  test('nodePressure matches the three pressures and nothing else', () => {
    const matches = (taint) =>
      Toleration.nodePressure().some((toleration) => toleration.tolerates(taint));
    expect(
      [Taint.DISK_PRESSURE, Taint.MEMORY_PRESSURE, Taint.PID_PRESSURE, Taint.UNSCHEDULABLE].map(
        matches,
      ),
    ).toEqual([true, true, true, false]);
  });

  test.each([
    [() => Toleration.exists(''), /use Toleration.everything\(\)/],
    [() => Toleration.exists(undefined), /use Toleration.everything\(\)/],
    [() => Toleration.equal(undefined, 'b'), /key is undefined/],
    [
      () => Toleration.of(Taint.noSchedule('a'), minute),
      /needs the effect NoExecute, but the effect is NoSchedule/,
    ],
    [() => Toleration.exists('a', minute), /needs the effect NoExecute, but the effect is not set/],
    [() => Toleration.exists('a', { effect: 'NO_EXECUTE' as any }), /spell it NoExecute/],
    [
      () => Toleration.of(Taint.noExecute('a'), { evictAfter: Duration.millis(1500) }),
      /1.5 s, but must be a whole number/,
    ],
    [() => Toleration.of(Taint.noExecute('a'), { evictAfter: 60 as any }), /must be a Duration/],
    [() => Toleration.of('a:NoSchedule' as any), /use Taint.parse\("a:NoSchedule"\)/],
  ])('refuses %s', (make, message) => {
    expect(make).toThrow(message);
  });
});
