import { AuditRule } from './audit-rule';
import { declaresLabel, holdersOf } from './node-rules';
import { whichNodes } from './wording';
import { unique } from '../../model/collections';
import { Host, isControlPlane, isOpenLabel } from '../../model/host';
import { lastingTaints } from '../../model/node-groups';
import { DeclaredPool, Pool } from '../../model/pool';
import { formatRequirement, formatSelector, satisfies, selectorOf } from '../../model/selector';
import { Severity } from '../../model/settings';
import { formatTaint, sameTaint, taintSlot } from '../../model/taint';
import { count, someOf } from '../../model/text';
import { KARPENTER_POOL_LABEL, isTransientTaint, LABEL } from '../../model/well-known';
import { commonLabels } from '../node-labels';

function withDeclaration(pools: readonly Pool[]): [Pool, DeclaredPool][] {
  return pools.flatMap((pool): [Pool, DeclaredPool][] =>
    pool.declared ? [[pool, pool.declared]] : [],
  );
}

export const driftTaintMissing: AuditRule = {
  id: 'drift-taint-missing',
  severity: Severity.ERROR,
  summary: 'A node lacks a taint that its pool declares.',
  *check(subject) {
    for (const [pool, declared] of withDeclaration(subject.pools)) {
      for (const taint of declared.taints.filter((each) => !isTransientTaint(each))) {
        const lacking = pool.hosts.filter(
          ({ taints }) => !taints.some((other) => sameTaint(other, taint)),
        );
        if (lacking.length === 0) continue;
        const instead = unique(
          lacking.flatMap(({ taints }) =>
            taints.filter((other) => taintSlot(other) === taintSlot(taint)).map(formatTaint),
          ),
        );
        const evicts =
          taint.effect === 'NoExecute'
            ? ', which evicts the pods that do not tolerate it (preview it with "plan")'
            : '';
        yield {
          pool,
          message: `declares ${formatTaint(taint)}, which is missing on ${whichNodes(lacking, pool)}${instead.length > 0 ? `: found ${someOf(instead)}` : ''}`,
          fix: `apply the pool's config, or run ${subject.onNodes('taint', lacking, formatTaint(taint))}${evicts}`,
        };
      }
    }
  },
};

export const driftTaintUndeclared: AuditRule = {
  id: 'drift-taint-undeclared',
  severity: Severity.ERROR,
  summary: 'A node has a lasting taint that its pool does not declare.',
  *check(subject) {
    for (const [pool, { taints, startupTaints }] of withDeclaration(subject.pools)) {
      const slots = taints.map(taintSlot);
      for (const { taint, nodes } of holdersOf(pool, (node) =>
        lastingTaints(node, startupTaints),
      )) {
        if (slots.includes(taintSlot(taint))) continue;
        yield {
          pool,
          message: `does not declare ${formatTaint(taint)}, which is on ${whichNodes(nodes, pool)}: the next node will lack it`,
          fix: `add it to the pool's taints, or run ${subject.onNodes('taint', nodes, `${taintSlot(taint)}-`)}`,
        };
      }
    }
  },
};

export const driftLabelMissing: AuditRule = {
  id: 'drift-label-missing',
  severity: Severity.ERROR,
  summary: 'A node lacks a label that its pool declares, or has another value.',
  *check(subject) {
    for (const [pool, declared] of withDeclaration(subject.pools)) {
      const exact = selectorOf(Object.entries(declared.labels));
      for (const requirement of [...exact, ...declared.requirements]) {
        const { key } = requirement;
        // Which of its own labels a platform sets changes with its version, so only a wrong value
        // counts.
        const optional =
          (isOpenLabel(key) || key === LABEL.os || key === LABEL.arch) &&
          !Object.hasOwn(declared.selector, key);
        const differs = ({ labels }: Host): boolean =>
          (labels.has(key) || !optional) && !satisfies(requirement, labels.get(key));
        const wrong = pool.hosts.filter(differs);
        if (wrong.length === 0) continue;
        const instead = unique(
          wrong.flatMap(({ labels }) => (labels.has(key) ? [`${key}=${labels.get(key)}`] : [])),
        );
        const wanted = formatRequirement(requirement);
        yield {
          pool,
          message: `declares the label ${wanted}, which is missing on ${whichNodes(wrong, pool)}${instead.length > 0 ? `: found ${someOf(instead)}` : ''}`,
          fix:
            exact.includes(requirement) && !optional
              ? `apply the pool's config, or run ${subject.onNodes('label', wrong, wanted)}`
              : 'correct the declaration, or replace these nodes',
        };
      }
    }
  },
};

export const driftLabelUndeclared: AuditRule = {
  id: 'drift-label-undeclared',
  severity: Severity.WARNING,
  summary: 'Every node of a pool has a label that the pool does not declare.',
  *check(subject) {
    for (const [pool] of withDeclaration(subject.pools.map((shown) => subject.whole(shown)))) {
      for (const [key, value] of commonLabels(pool.hosts).filter(
        (label) => !declaresLabel(pool, label[0]) && subject.isPoolLabel(label),
      )) {
        yield {
          pool,
          message: `does not declare the label ${key}=${value}, which is on ${whichNodes(pool.hosts, pool)}: the next node may lack it`,
          fix: `add it to the pool's labels, or run ${subject.onNodes('label', pool.hosts, `${key}-`)}`,
        };
      }
    }
  },
};

export const poolWithoutNodes: AuditRule = {
  id: 'pool-without-nodes',
  severity: Severity.WARNING,
  summary: 'A declared pool has no node.',
  *check({ view, narrowed }) {
    for (const [pool, declared] of narrowed ? [] : withDeclaration(view.declaredPools)) {
      if (view.nodePools.some((group) => group.declared === declared)) continue;
      const mayBeEmpty =
        (declared.minNodes ?? (Object.hasOwn(declared.labels, KARPENTER_POOL_LABEL) ? 0 : 1)) === 0;
      yield {
        pool,
        severity: mayBeEmpty ? Severity.INFO : Severity.WARNING,
        message: `has no node: none is labelled ${formatSelector(selectorOf(Object.entries(declared.selector)))}`,
        fix: mayBeEmpty
          ? 'nothing, if it has scaled to zero'
          : 'apply its config or correct its selector; if it may be empty, set minNodes to 0',
      };
    }
  },
};

export const nodesWithoutPool: AuditRule = {
  id: 'nodes-without-pool',
  severity: Severity.WARNING,
  summary: 'Nodes belong to no pool of pools.json.',
  *check({ view: { poolsFile }, pools }) {
    for (const pool of poolsFile ? pools : []) {
      if (poolsFile!.pools.some((declared) => declared === pool.declared)) continue;
      yield {
        pool,
        severity:
          poolsFile!.settings.hasUndeclaredNodes || pool.hosts.every(isControlPlane)
            ? Severity.INFO
            : Severity.WARNING,
        message: `is not in pools.json, so synth does not know of its ${count(pool.hosts.length, 'node')} (${someOf(pool.hosts.map(({ name }) => name))})`,
        fix: 'declare it with NodePool.fromAttributes, as "import" writes it, or set hasUndeclaredNodes on the Cluster',
      };
    }
  },
};
