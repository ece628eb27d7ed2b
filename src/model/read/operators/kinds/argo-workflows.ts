import { Json } from '../../../json';
import { Component, Kinds, mappingsIn, Row } from '../row';

const ARGO: Partial<Row> = { job: true, placeholder: /\{\{/ };
const ARGO_POD_KEYS = ['container', 'script', 'containerSet', 'resource', 'data'];

/** The steps or tasks by which a template runs others. */
function callsOf({ steps, dag }: Json): Json[] {
  return mappingsIn(Array.isArray(steps) ? steps.flat() : dag?.tasks);
}

function hasPodElsewhere(template: Json): boolean {
  return callsOf(template).some((call) => call.templateRef ?? call.inline);
}

function callersOf({ spec, own }: Component): Json[] {
  const calls = (template: Json): boolean =>
    callsOf(template).some((call) => call.template === own.name);
  return mappingsIn(spec.templates).filter(calls);
}

/** A template's field replaces the defaults', then its caller's, then the workflow's. */
function argoLayers(component: Component): string[] {
  const callers = callersOf(component).slice(0, 1);
  const paths = callers.map((each) => `spec.templates.${component.spec.templates.indexOf(each)}`);
  return ['spec', ...paths, 'spec.templateDefaults'];
}

function argoUnseen(component: Component): string | undefined {
  const { spec, own } = component;
  if (hasPodElsewhere(own)) return 'it runs templates that are defined elsewhere or inline';
  if (own.podSpecPatch ?? spec.templateDefaults?.podSpecPatch ?? spec.podSpecPatch) {
    return 'its podSpecPatch can change the pod, and was not judged';
  }
  const callers = callersOf(component);
  const places = ({ tolerations, affinity, nodeSelector }: Json): boolean =>
    Boolean(tolerations ?? affinity ?? nodeSelector);
  const mayDiffer = callers.length > 1 && callers.some(places);
  return mayDiffer ? 'several templates place it, and only the first was judged' : undefined;
}

const WORKFLOW: Row[] = [
  {
    ...ARGO,
    path: 'spec',
    component: 'spec',
    isHelper: true,
    isDefaults: ({ spec }) => !spec.workflowTemplateRef,
    unseen: () => 'its pods are defined in the WorkflowTemplate that it names',
  },
  {
    ...ARGO,
    path: 'spec.templates.*',
    when: ({ own }) => ARGO_POD_KEYS.some((key) => own[key]) || hasPodElsewhere(own),
    inherits: argoLayers,
    container: 'main',
    resourcesAt: ({ own }) => {
      const key = ['container', 'script'].find((each) => own[each]);
      return key && `spec.templates.*.${key}.resources`;
    },
    size: ({ spec, own }) => {
      const { container, script } = spec.templateDefaults ?? {};
      const hasOwn = (own.container ?? own.script)?.resources !== undefined;
      return hasOwn ? undefined : (own.script ? script : container)?.resources;
    },
    otherContainers: ({ own }) => [
      ...mappingsIn(own.containerSet?.containers),
      ...mappingsIn(own.sidecars),
    ],
    podSpec: ({ spec, own }) => ({
      priorityClassName: own.priorityClassName ?? spec.podPriorityClassName,
      resources: own.podResources ?? spec.podResources,
    }),
    labels: ({ spec, own }) => ({ ...spec.podMetadata?.labels, ...own.metadata?.labels }),
    unseen: argoUnseen,
  },
];

export const ARGO_WORKFLOWS: Kinds = { 'argoproj.io/Workflow': WORKFLOW };
