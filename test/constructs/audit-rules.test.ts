import { DedicatedNodePool, Placement, Severity } from '../../src';
import { AUDIT_RULES } from '../../src/operations/audit/audit';
import { AUDIT_ONLY_IDS } from '../../src/rules/ids';
import { RULES } from '../../src/rules/registry';
import { findingsOf, newApp } from '../support/app';
import { cliOn } from '../support/cli';
import { nodeObject } from '../support/objects';

test('the constructs know the id of every rule of audit', () => {
  expect(
    AUDIT_RULES.map(({ id }) => id).filter((id) => !RULES.some((rule) => rule.id === id)),
  ).toEqual(AUDIT_ONLY_IDS);
});

test('an app can acknowledge a rule of audit or change its severity, and synth does not call that unused', () => {
  const { chart, cluster } = newApp({ severities: { 'drift-taint-missing': Severity.INFO } });
  Placement.of(new DedicatedNodePool(chart, 'a', { cluster })).acknowledge({
    rule: 'drift-taint-undeclared',
    reason: 'a trial',
  });
  expect(findingsOf(cluster)).toEqual([]);

  const node = nodeObject('a-1', {
    labels: { dedicated: 'a' },
    taints: [{ key: 'trial', effect: 'NoSchedule' }],
  });
  const { status, stdout } = cliOn(
    [JSON.parse(cluster.renderFiles()['pools.json']), node],
    ['audit', '-o', 'json'],
  );
  expect(JSON.parse(stdout)).toMatchObject({
    findings: [{ rule: 'drift-taint-missing', severity: 'info' }],
    acknowledged: [{ rule: 'drift-taint-undeclared', reason: 'a trial' }],
  });
  expect(status).toBe(0);
});
