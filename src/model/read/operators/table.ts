import { ARGO_WORKFLOWS } from './kinds/argo-workflows';
import { DATABASES } from './kinds/databases';
import { FLINK } from './kinds/flink';
import { JOBS } from './kinds/jobs';
import { MONITORING } from './kinds/monitoring';
import { RAY } from './kinds/ray';
import { SERVICES } from './kinds/services';
import { SPARK } from './kinds/spark';
import { STRIMZI } from './kinds/strimzi';
import { TEKTON } from './kinds/tekton';
import { Row } from './row';

/** The pods of each custom resource that we know, by `group/Kind`. */
export const OPERATORS: ReadonlyMap<string, readonly Row[]> = new Map(
  [
    ARGO_WORKFLOWS,
    DATABASES,
    FLINK,
    JOBS,
    MONITORING,
    RAY,
    SERVICES,
    SPARK,
    STRIMZI,
    TEKTON,
  ].flatMap((kinds) => Object.entries(kinds)),
);
