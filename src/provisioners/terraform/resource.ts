import { Json } from '../../model/json';
import { Draft, jsonFile } from '../format';
import { toTerraform } from '../reference';
import { SizedPool } from '../sizing';

/** One pool as a Terraform resource. */
interface Resource extends Pick<Draft, 'guards' | 'image' | 'sizePaths' | 'doubts'> {
  readonly type: string;
  readonly body: Json;
  /** The argument that an autoscaler changes, which an apply must not put back. */
  readonly ignored?: string;
  readonly unsupported: string[];
}

export function resourceDraft(pool: SizedPool, resource: Resource): Draft {
  const { type, body, guards, image, sizePaths, doubts, ignored, unsupported } = resource;
  // A name in Terraform has no dot, and does not begin with a digit.
  const name = pool.name.replace(/\./g, '_').replace(/^\d/, '_$&');
  return {
    config: { ...body, lifecycle: ignored && { ignore_changes: [ignored] } },
    guards: { ...guards, dynamic: 'plain blocks' },
    image,
    sizePaths,
    doubts,
    output(config) {
      const file = jsonFile({ resource: { [type]: { [name]: toTerraform(config) } } });
      return { files: { [`${pool.name}.tf.json`]: file }, unsupported, maxNodes: pool.maxNodes };
    },
  };
}
