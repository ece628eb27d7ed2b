/** Small objects of dynamic resource allocation, for tests. */

export const DRIVER = 'gpu.example.com';
export const GPU = 'example.com/gpu';
export const OF_TYPE_GPU = `device.driver == '${DRIVER}' && device.attributes['${DRIVER}'].type == 'gpu'`;

const apiVersion = 'resource.k8s.io/v1';

export function deviceClass(name, extendedResourceName = undefined, expression = OF_TYPE_GPU) {
  const spec = { extendedResourceName, selectors: [{ cel: { expression } }] };
  return { apiVersion, kind: 'DeviceClass', metadata: { name }, spec };
}

/** @param types one for each device */
export function resourceSlice(
  nodeName,
  types,
  { driver = DRIVER, device = {}, ...spec }: any = {},
) {
  const devices = types.map((type, index) => ({
    name: `device-${index}`,
    attributes: { type: { string: type } },
    ...device,
  }));
  const pool = { name: nodeName, generation: 1, resourceSliceCount: 1 };
  return {
    apiVersion,
    kind: 'ResourceSlice',
    metadata: { name: `${nodeName}-${driver}` },
    spec: { driver, nodeName, pool, devices, ...spec },
  };
}

export function claimTemplate(name, exactly) {
  return {
    apiVersion,
    kind: 'ResourceClaimTemplate',
    metadata: { name, namespace: 'default' },
    spec: { spec: { devices: { requests: [{ name: 'gpu', exactly }] } } },
  };
}

/** Spread into a pod spec: a claim made from this template. */
export function claiming(resourceClaimTemplateName) {
  return { resourceClaims: [{ name: 'gpu', resourceClaimTemplateName }] };
}
