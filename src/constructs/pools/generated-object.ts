import { ApiObject, ApiObjectProps, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { Json } from '../../model/json';
import { UserError } from '../../model/problem';

/** cdk8s gives every object its chart's namespace, even a kind that has none. */
export class ClusterScopedObject extends ApiObject {
  public toJson(): any {
    const json = super.toJson();
    delete json.metadata.namespace;
    return json;
  }
}

export function requireChart(scope: Construct): void {
  if (!scope.node.scopes.some((outer) => Chart.isChart(outer))) {
    throw UserError.at(scope.node.path, {
      message: 'emits Kubernetes objects, but is in no chart',
      fix: 'make it inside a Chart',
    });
  }
}

/** A lone object is the pool's default child, so that `ApiObject.of(pool)` finds it. */
export function emitObjects(
  pool: Construct,
  objects: readonly Json[],
  clusterScopedKinds: readonly string[],
): void {
  if (objects.length > 0) requireChart(pool);
  for (const [index, object] of objects.entries()) {
    const earlierOfKind = objects.slice(0, index).filter(({ kind }) => kind === object.kind).length;
    const id = objects.length === 1 ? 'Resource' : `${object.kind}${earlierOfKind || ''}`;
    const ObjectClass = clusterScopedKinds.includes(object.kind) ? ClusterScopedObject : ApiObject;
    new ObjectClass(pool, id, object as ApiObjectProps);
  }
}
