import { CreateClusterNodePoolRequest } from '@alicloud/cs20151215/dist/models/CreateClusterNodePoolRequest';
import { cast } from '@darabonba/typescript';
import { acceptedOutputs, render } from '../../provisioners/support/pools';

/** The SDK's model drops every field that it does not know. */
function throughModel(body) {
  const request = cast(body, new CreateClusterNodePoolRequest({}));
  request.validate();
  return JSON.parse(JSON.stringify(request.toMap()));
}

test("Alibaba's SDK keeps every field of every pool, and would drop a wrong one", () => {
  const outputs = [
    ...acceptedOutputs('alibabaAck'),
    render('alibabaAck', { name: 'sized', diskSizeGiB: 200, maxPods: 64 }),
  ];
  const bodies = outputs.map(({ files }) => JSON.parse(Object.values<string>(files)[0]));
  expect(bodies).toHaveLength(12);
  for (const body of bodies) {
    expect(throughModel(body)).toEqual(body);
    expect(
      throughModel({ ...body, kubernetes_config: { ...body.kubernetes_config, taintz: [] } }),
    ).toEqual(body);
  }
});
