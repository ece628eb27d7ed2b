import { explain } from '../../../src/operations/explain/explain';
import { BUILT_IN_CLASSES, priorityClass } from '../../support/admission';
import { asking, workloadObject } from '../../support/objects';
import { askingAbout, member, NOW, pending, running, viewOf } from '../support';

const CLASSES = [
  ...BUILT_IN_CLASSES,
  priorityClass('modest', 5),
  priorityClass('patient', 50, { preemptionPolicy: 'Never' }),
  priorityClass('high', 100),
];
const FULL_NODE = [
  member('node', 'general'),
  running('small', 'node', { ...asking({ cpu: '2' }), priority: 10 }),
  running('large', 'node', { ...asking({ cpu: '6' }), priority: 20 }),
];

function answerFor(priorityClassName, classes = CLASSES) {
  const app = workloadObject('Deployment', 'app', { ...asking({ cpu: '2' }), priorityClassName });
  return explain(viewOf([...FULL_NODE, ...classes, app]), askingAbout('deploy/app'))[0];
}

it('names only the victims that have to go', () => {
  expect(answerFor('high')).toMatchObject({
    state: 'preempts',
    stuck: false,
    notes: ['With its priority of 100, it evicts default/small.'],
  });
});

it.each([
  ['patient', CLASSES, 'but its preemptionPolicy is Never'],
  [
    'modest',
    CLASSES,
    'Pod/default/large (6) and Pod/default/small (2), none with a priority below',
  ],
  ['high', [], 'Its PriorityClass high was not seen'],
])('says why a pod of the class %s waits', (name, classes, note) => {
  const { state, notes } = answerFor(name, classes);
  expect(state).toBe('unschedulable');
  expect(notes.join('\n')).toContain(note);
});

it('offers a starved DaemonSet the lowest class that preempts enough', () => {
  const matchFields = [{ key: 'metadata.name', operator: 'In', values: ['node'] }];
  const required = { nodeSelectorTerms: [{ matchFields }] };
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } };
  const agent = [
    workloadObject('DaemonSet', 'agent', asking({ cpu: '1' })),
    pending('agent-x', { ...asking({ cpu: '1' }), affinity }, { owner: 'DaemonSet/agent' }),
  ];
  const [{ fixes }] = explain(viewOf([...FULL_NODE, ...CLASSES, ...agent]), { now: NOW });
  expect(fixes.map(({ podSpecPatch }) => podSpecPatch)).toEqual([{ priorityClassName: 'high' }]);
  expect(fixes[0].cautions.join()).toContain('default/small');
});
