/** Rules that compare a pool's declaration with its real nodes. */
import { AuditRule } from './audit-rule';
import { declaresLabel, nodesByTaint } from './pool-nodes';
import { whichNodes } from './wording';
import { unique } from '../../model/collections';
import { Host, isControlPlane } from '../../model/host';
import { DeclaredPool, Pool } from '../../model/pool';
import { mayBeAbsent } from '../../model/pool-differences';
import {
  formatRequirement,
  formatSelector,
  Requirement,
  satisfies,
  selectorOf,
} from '../../model/selector';
import { Severity } from '../../model/settings';
import { lastingTaints } from '../../model/shapes';
import { formatTaint, sameTaint, taintSlot } from '../../model/taint';
import { count, someOf } from '../../model/text';
import { KARPENTER_POOL_LABEL, isTransientTaint } from '../../model/well-known';
import { commonLabels } from '../node-labels';

const EVICTS = ', which evicts the pods that do not tolerate it (preview it with "plan")';

type PoolWithDeclaration = Pool & { readonly declared: DeclaredPool };

function isDeclared(pool: Pool): pool is PoolWithDeclaration {
  return pool.declared !== undefined;
}

/** The end of a message, on what the nodes have in place of what was declared. */
function foundInstead(found: readonly string[]): string {
  return found.length > 0 ? `: found ${someOf(unique(found))}` : '';
}

export const driftTaintMissing: AuditRule = {
  id: 'drift-taint-missing',
  severity: Severity.ERROR,
  summary: 'A node lacks a taint that its pool declares.',
  *check(subject) {
    for (const pool of subject.pools.filter(isDeclared)) {
      for (const taint of pool.declared.taints) {
        if (isTransientTaint(taint)) continue;
        const lacking = pool.hosts.filter((node) => !node.taints.some((t) => sameTaint(t, taint)));
        if (lacking.length === 0) continue;

        const wanted = formatTaint(taint);
        const otherValues = lacking
          .flatMap((node) => node.taints)
          .filter((other) => taintSlot(other) === taintSlot(taint))
          .map(formatTaint);
        const where = whichNodes(lacking, pool);
        const command = subject.kubectl('taint', lacking, wanted);
        const caution = taint.effect === 'NoExecute' ? EVICTS : '';
        yield {
          pool,
          message: `declares ${wanted}, which is missing on ${where}${foundInstead(otherValues)}`,
          fix: `apply the pool's config, or run ${command}${caution}`,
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
    for (const pool of subject.pools.filter(isDeclared)) {
      const { taints, startupTaints } = pool.declared;
      const declaredSlots = taints.map(taintSlot);
      const lasting = nodesByTaint(pool, (node) => lastingTaints(node, startupTaints));
      for (const { taint, nodes } of lasting) {
        if (declaredSlots.includes(taintSlot(taint))) continue;
        const command = subject.kubectl('taint', nodes, `${taintSlot(taint)}-`);
        yield {
          pool,
          message:
            `does not declare ${formatTaint(taint)}, which is on ${whichNodes(nodes, pool)}: ` +
            'the next node will lack it',
          fix: `add it to the pool's taints, or run ${command}`,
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
    for (const pool of subject.pools.filter(isDeclared)) {
      const fixedLabels = selectorOf(Object.entries(pool.declared.labels));
      for (const requirement of [...fixedLabels, ...pool.declared.requirements]) {
        const { key } = requirement;
        const wrong = nodesThatBreak(requirement, pool);
        if (wrong.length === 0) continue;

        const wanted = formatRequirement(requirement);
        const otherValues = wrong
          .filter(({ labels }) => labels.has(key))
          .map(({ labels }) => `${key}=${labels.get(key)}`);
        const canRelabel = fixedLabels.includes(requirement) && !mayBeAbsent(key, pool.declared);
        yield {
          pool,
          message:
            `declares the label ${wanted}, which is missing on ${whichNodes(wrong, pool)}` +
            foundInstead(otherValues),
          fix: canRelabel
            ? `apply the pool's config, or run ${subject.kubectl('label', wrong, wanted)}`
            : 'correct the declaration, or replace these nodes',
        };
      }
    }
  },
};

function nodesThatBreak(requirement: Requirement, pool: PoolWithDeclaration): Host[] {
  const isOptional = mayBeAbsent(requirement.key, pool.declared);
  return pool.hosts.filter(({ labels }) => {
    const value = labels.get(requirement.key);
    if (value === undefined && isOptional) return false;
    return !satisfies(requirement, value);
  });
}

export const driftLabelUndeclared: AuditRule = {
  id: 'drift-label-undeclared',
  severity: Severity.WARNING,
  summary: 'Every node of a pool has a label that the pool does not declare.',
  *check(subject) {
    for (const pool of subject.wholePools().filter(isDeclared)) {
      for (const [key, value] of commonLabels(pool.hosts)) {
        if (declaresLabel(pool, key) || !subject.isPoolLabel([key, value])) continue;
        const command = subject.kubectl('label', pool.hosts, `${key}-`);
        yield {
          pool,
          message:
            `does not declare the label ${key}=${value}, ` +
            `which is on ${whichNodes(pool.hosts, pool)}: the next node may lack it`,
          fix: `add it to the pool's labels, or run ${command}`,
        };
      }
    }
  },
};

export const poolWithoutNodes: AuditRule = {
  id: 'pool-without-nodes',
  severity: Severity.WARNING,
  summary: 'A declared pool has no node.',
  *check({ view, filtersNodes }) {
    if (filtersNodes) return;
    for (const pool of view.declaredPools.filter(isDeclared)) {
      const { declared } = pool;
      if (view.nodePools.some((group) => group.declared === declared)) continue;
      const selector = formatSelector(selectorOf(Object.entries(declared.selector)));
      const mayBeEmpty = scalesToZero(declared);
      yield {
        pool,
        severity: mayBeEmpty ? Severity.INFO : Severity.WARNING,
        message: `has no node: none is labelled ${selector}`,
        fix: mayBeEmpty
          ? 'nothing, if it has scaled to zero'
          : 'apply its config or correct its selector; if it may be empty, set minNodes to 0',
      };
    }
  },
};

function scalesToZero({ minNodes, labels }: DeclaredPool): boolean {
  if (minNodes !== undefined) return minNodes === 0;
  return Object.hasOwn(labels, KARPENTER_POOL_LABEL);
}

export const nodesWithoutPool: AuditRule = {
  id: 'nodes-without-pool',
  severity: Severity.WARNING,
  summary: 'Nodes belong to no pool of pools.json.',
  *check({ view: { poolsFile }, pools }) {
    if (!poolsFile) return;
    for (const pool of pools) {
      if (poolsFile.pools.some(({ name }) => name === pool.declared?.name)) continue;
      const isExpected = poolsFile.settings.hasUndeclaredNodes || pool.hosts.every(isControlPlane);
      const names = pool.hosts.map(({ name }) => name);
      yield {
        pool,
        severity: isExpected ? Severity.INFO : Severity.WARNING,
        message:
          'is not in pools.json, so synth does not know of ' +
          `its ${count(names.length, 'node')} (${someOf(names)})`,
        fix:
          'declare it in the app that writes pools.json, as "import" shows, ' +
          'or set hasUndeclaredNodes on the Cluster',
      };
    }
  },
};
