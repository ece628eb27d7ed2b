import { Json } from '../../../json';
import { Component, Kinds, mappingsIn, Row } from '../row';

const RUN: Partial<Row> = { job: true, placeholder: /\$\(/, gpus: 'none' };

/** A pod that runs one task, whose steps all hold their requests at once. */
function taskPod(
  taskOf: (component: Component) => Json | undefined,
  runOf = (_: Component): Json => ({}),
): Partial<Row> {
  return {
    ...RUN,
    otherContainers: (component) => taskContainers(taskOf(component), runOf(component)),
    unknown: (component) => {
      const isKnown = taskOf(component) ?? runOf(component).computeResources;
      return isKnown ? undefined : 'its steps are defined in a Task, so its size was not judged';
    },
  };
}

/** @param run may replace the resources of the whole task, or of single steps */
function taskContainers(task: Json | undefined, run: Json): Json[] {
  const sized = (parts: unknown, overrides: unknown, defaults?: Json): Json[] =>
    mappingsIn(parts).map((part) => {
      const override = mappingsIn(overrides).find(({ name }) => name === part.name);
      return { resources: resourcesOf(override) ?? resourcesOf(part) ?? resourcesOf(defaults) };
    });
  const steps = run.computeResources
    ? [{ name: 'steps', resources: run.computeResources }]
    : sized(task?.steps, run.stepSpecs ?? run.stepOverrides, task?.stepTemplate);
  return [...steps, ...sized(task?.sidecars, run.sidecarSpecs ?? run.sidecarOverrides)];
}

/** v1beta1 calls them `resources`. */
function resourcesOf(step: Json | undefined): Json | undefined {
  return step?.computeResources ?? step?.resources;
}

function taskNamed({ pipelineSpec }: Json, name: unknown): Json | undefined {
  const tasks = [...mappingsIn(pipelineSpec?.tasks), ...mappingsIn(pipelineSpec?.finally)];
  return tasks.find((task) => task.name === name)?.taskSpec;
}

function pipelineRun(isV1: boolean): Row[] {
  const shared = isV1 ? 'spec.taskRunTemplate.podTemplate' : 'spec.podTemplate';
  const when = ({ object }: Component): boolean =>
    String(object.apiVersion).endsWith('/v1beta1') !== isV1;
  const hasOwnRunSpec = ({ spec, own }: Component): boolean =>
    mappingsIn(spec.taskRunSpecs).some(({ pipelineTaskName }) => pipelineTaskName === own.name);
  const inlineTasks = (key: string): Row => ({
    ...taskPod(({ own }) => own.taskSpec),
    path: shared,
    component: `spec.pipelineSpec.${key}.*`,
    when: (task) => when(task) && !hasOwnRunSpec(task),
    isDerived: true,
  });
  return [
    {
      ...RUN,
      path: shared,
      component: 'spec',
      when,
      isDefaults: ({ spec }) => Boolean(spec.pipelineSpec),
      unknown: () => 'its tasks are defined in a Pipeline, so their size was not judged',
    },
    {
      ...taskPod(
        ({ spec, own }) => taskNamed(spec, own.pipelineTaskName),
        ({ own }) => own,
      ),
      path: `spec.taskRunSpecs.*.${isV1 ? 'podTemplate' : 'taskPodTemplate'}`,
      when,
      inherits: () => [shared],
    },
    inlineTasks('tasks'),
    inlineTasks('finally'),
  ];
}

export const TEKTON: Kinds = {
  'tekton.dev/PipelineRun': [...pipelineRun(true), ...pipelineRun(false)],
  'tekton.dev/TaskRun': [
    {
      ...taskPod(
        ({ spec }) => spec.taskSpec,
        ({ spec }) => spec,
      ),
      path: 'spec.podTemplate',
      component: 'spec',
    },
  ],
};
