import * as fs from 'node:fs';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { acceptedOutputs, render } from '../../provisioners/support/pools';
import { outsideFile } from '../../support/tools';

test.each([
  ['eksctl', 'eksctl.clusterconfig', (file) => file, (file) => file.managedNodeGroups[0]],
  [
    'cloudFormation',
    'cloudformation.aws-eks-nodegroup',
    (file) => file.Resources.Nodegroup.Properties,
    (properties) => properties,
  ],
])(
  "%s's pools pass the schema %s, and fail it with an unknown field",
  (target, schema, subjectOf, groupOf) => {
    const ajv = new Ajv({ strict: false, validateFormats: false });
    const validate = ajv.compile(
      JSON.parse(fs.readFileSync(outsideFile('schemas', `${schema}.schema.json`), 'utf8')),
    );
    const outputs = [
      ...acceptedOutputs(target),
      render(target, { name: 'sized', diskSizeGiB: 200, maxPods: 64 }),
    ];
    const subjects = outputs.map(({ files }) => subjectOf(load(Object.values<string>(files)[0])));
    expect(subjects).toHaveLength(12);
    for (const subject of subjects) {
      expect(validate(subject) || validate.errors).toBe(true);
      groupOf(subject).taintz = [];
      expect(validate(subject)).toBe(false);
    }
  },
);
