import { publicPools, rebuilt } from './public-pools';

/** What a pool that is silent on these keys allows. Its node class makes it Linux. */
const UNSAID = {
  'kubernetes.io/os': ['linux'],
  'kubernetes.io/arch': ['amd64', 'arm64'],
  'karpenter.sh/capacity-type': ['spot', 'on-demand', 'reserved'],
};

/** The same for two spellings of one pool. */
function meaning({ spec }) {
  // Karpenter v1 has no kubelet field on a NodePool, and the API server drops or refuses it.
  const { requirements, kubelet: _, ...rest } = spec.template.spec;
  const unsaid = Object.entries(UNSAID)
    .filter(([key]) => !requirements.some((each) => each.key === key))
    .map(([key, values]) => ({ key, operator: 'In', values }));
  const sorted = [...requirements, ...unsaid]
    .map((each) => ({ ...each, values: each.values && [...each.values].sort() }))
    .sort((a, b) => a.key.localeCompare(b.key));
  const text = JSON.stringify({
    ...spec,
    template: { ...spec.template, spec: { ...rest, requirements: sorted } },
  });
  return JSON.parse(text, (key, value) => {
    if (typeof value === 'number' && key !== 'weight' && key !== 'minValues') return String(value);
    const [, amount, unit] =
      (typeof value === 'string' && /^(\d+)([hms]|[GT]i)$/.exec(value)) || [];
    return unit ? Number(amount) * { h: 3600, m: 60, s: 1, Gi: 1, Ti: 1024 }[unit] : value;
  });
}

test('there are 21 public pools', () => expect(publicPools()).toHaveLength(21));

test.each(publicPools())('import and props alone write the pool of %s again', (_, nodePool) => {
  expect(meaning(rebuilt(nodePool))).toEqual(meaning(nodePool));
});
