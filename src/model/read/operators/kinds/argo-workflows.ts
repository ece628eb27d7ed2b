import { Json } from '../../../json';
import { Component, Kinds, mappingsIn, Row } from '../row';

const ARGO: Partial<Row> = { job: true, placeholder: /\{\{/ };
const ARGO_POD_KEYS = ['container', 'script', 'containerSet', 'resource', 'data'];

/** The steps or tasks by which a template runs others. */
function callsOf({ steps, dag }: Json): Json[] {
  return mappingsIn(Array.isArray(steps) ? steps.flat() : dag?.tasks);
}

function runsPod(template: Json): boolean {
  return ARGO_POD_KEYS.some((key) => template[key]);
}

function hasPodElsewhere(template: Json): boolean {
  return callsOf(template).some((call) => call.templateRef);
}

function callersOf({ spec, own }: Component): Json[] {
  const calls = (template: Json): boolean =>
    callsOf(template).some((call) => call.template && call.template === own.name);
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
  if (hasPodElsewhere(own)) return 'it runs templates that are defined elsewhere';
  if (own.podSpecPatch ?? spec.templateDefaults?.podSpecPatch ?? spec.podSpecPatch) {
    return 'its podSpecPatch can change the pod, and was not judged';
  }
  const callers = callersOf(component);
  const places = ({ tolerations, affinity, nodeSelector }: Json): boolean =>
    Boolean(tolerations ?? affinity ?? nodeSelector);
  const mayDiffer = callers.length > 1 && callers.some(places);
  return mayDiffer ? 'several templates place it, and only the first was judged' : undefined;
}

function argoTemplate(path: string, inherits: Row['inherits']): Row {
  return {
    ...ARGO,
    path,
    when: ({ own }) => runsPod(own) || hasPodElsewhere(own),
    inherits,
    container: 'main',
    resourcesAt: ({ own }) => {
      const key = ['container', 'script'].find((each) => own[each]);
      return key && `${path}.${key}.resources`;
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
  };
}

/** One that a step or a task holds, in place of a name. */
function inlineTemplate(path: string): Row {
  const inherits = (): string[] => ['spec', 'spec.templates.*', 'spec.templateDefaults'];
  return { ...argoTemplate(path, inherits), component: path };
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
  argoTemplate('spec.templates.*', argoLayers),
  inlineTemplate('spec.templates.*.steps.*.*.inline'),
  inlineTemplate('spec.templates.*.dag.tasks.*.inline'),
];

export const ARGO_WORKFLOWS: Kinds = { 'argoproj.io/Workflow': WORKFLOW };
