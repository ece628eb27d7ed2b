/**
 * From reasons to fixes. `stepsFor` is the one place that knows the ways past a reason. `remedy`
 * words them for the author of an app, and `fixes` tries them on a fork of a cluster and gives the
 * kubectl commands for those that work.
 */
import { deadTermSteps, labelSteps } from './label-steps';
import { resourceSteps } from './resource-steps';
import { spreadSteps } from './spread-steps';
import { COST, Edit, Situation, Step } from './step';
import { cordonSteps, taintSteps } from './taint-steps';
import { Pool } from '../model/pool';
import { Reason } from '../scheduling/reason';

const DROP_AFFINITY: Edit = {
  summary: 'remove the required pod affinity',
  cost: COST.giveUp,
  pod: (pod) => ({ ...pod, affinity: [] }),
};

const DROP_ANTI_AFFINITY: Edit = {
  summary: 'remove the required pod anti-affinity',
  cost: COST.giveUp,
  pod: (pod) => ({ ...pod, antiAffinity: [] }),
};

/** The ways past one reason. Any one of them is enough. */
export function stepsFor(reason: Reason, situation: Situation): Step[] {
  switch (reason.kind) {
    case 'halt':
      return [{ inSource: `correct ${situation.pool.path}` }, { inSource: 'use another pool' }];
    case 'cordon':
      return cordonSteps(situation);
    case 'taint':
      return taintSteps(reason.taint, situation);
    case 'label':
      return labelSteps(reason, situation);
    case 'dead-term':
      return deadTermSteps(reason);
    case 'resource':
      return resourceSteps(reason, situation);
    case 'node-name':
      return [{ inSource: 'remove nodeName' }, { inSource: 'name a node that exists' }];
    case 'host-port':
      return [{ inSource: `use another host port than ${reason.port.port}` }];
    case 'volume-driver':
      return [{ inSource: `run the CSI driver ${reason.driver} on ${situation.pool.name}` }];
    case 'volume-limit':
      return [
        { inSource: `mount fewer volumes of ${reason.driver}` },
        { inSource: 'use nodes that can attach more' },
      ];
    case 'volume':
      return [{ inSource: `run it where the volume of ${reason.claim} is` }];
    case 'device-class':
      return [
        { inSource: `install the driver that makes the DeviceClass ${reason.name}` },
        { inSource: 'name a class that "kubectl get deviceclasses" lists' },
      ];
    case 'feature':
      return [
        {
          inSource: `turn on the feature gate ${reason.name} in the kubelets of ${situation.pool.name}`,
        },
        { inSource: 'remove from the pod what needs it' },
      ];
    case 'evicted':
      return [{ inSource: `tolerate ${reason.taint.key} for longer than 0 s` }];
    case 'spread':
      return [
        addTopologyLabel(reason.constraint.topologyKey, situation.pool),
        { inSource: 'spread over another key' },
        ...spreadSteps(reason),
      ];
    case 'pod-affinity':
      return [
        addTopologyLabel(reason.term.topologyKey, situation.pool),
        { inSource: 'use another topology key' },
        { edit: DROP_AFFINITY },
      ];
    case 'pod-anti-affinity':
      // Another pod's rule is not this one's to change.
      return reason.existing ? [] : [{ edit: DROP_ANTI_AFFINITY }];
    case 'invalid':
      return [];
  }
}

function addTopologyLabel(topologyKey: string, pool: Pool): Step {
  return { inSource: `label the nodes of ${pool.name} with ${topologyKey}` };
}
