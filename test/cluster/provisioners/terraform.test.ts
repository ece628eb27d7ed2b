import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as fc from 'fast-check';
import { TerraformReference } from '../../../src/provisioners';
import { toTerraform } from '../../../src/provisioners/reference';
import { acceptedOutputs, render } from '../../provisioners/support/pools';
import { scratch } from '../../support/scratch';
import { tool, TOOLS } from '../../support/tools';

const MIRROR = path.join(TOOLS, 'tofu', 'plugins');

/**
 * Writes a module, and returns a way to run tofu in it. Providers come only from the local mirror.
 */
function tofuModule(files) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(
      path.join(cwd, name),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }
  fs.writeFileSync(
    path.join(cwd, 'mirror.tfrc'),
    `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(MIRROR)} }\n}\n`,
  );
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    TF_CLI_CONFIG_FILE: path.join(cwd, 'mirror.tfrc'),
    CHECKPOINT_DISABLE: '1',
  };
  return (args, input = undefined) =>
    spawnSync(tool('tofu', 'tofu'), args, { cwd, env, input, encoding: 'utf8' });
}

const { to, toList } = TerraformReference;

test.each([
  [
    'terraformEks',
    'aws',
    11,
    {
      clusterName: to('var.text'),
      nodeRoleArn: to('var.text'),
      subnetIds: [...toList('var.ids'), 'subnet-1'],
    },
  ],
  ['terraformGke', 'google', 11, { clusterName: to('var.text'), location: to('var.text') }],
  ['terraformAks', 'azurerm', 9, { clusterId: to('var.text') }],
])(
  "%s's pools pass tofu validate with the real %s provider",
  (target, provider, pools, references) => {
    const outputs = acceptedOutputs(target);
    expect(outputs).toHaveLength(pools);
    const [host] = fs.readdirSync(MIRROR);
    const tofu = tofuModule(
      Object.assign(
        {},
        ...outputs.map(({ files }) => files),
        render(
          target,
          { name: '1.referring', platformName: 'referring', instanceTypes: [] },
          references,
        ).files,
        render(target, { name: 'sized', diskSizeGiB: 200, maxPods: 64 }).files,
        // The one resource that must fail shows that the provider's schema was consulted.
        render(target, { name: 'wrong', overrides: { taintz: [] } }).files,
        {
          'main.tf.json': {
            terraform: {
              required_providers: { [provider]: { source: `${host}/hashicorp/${provider}` } },
            },
            variable: { text: { type: 'string' }, ids: { type: 'set(string)' } },
          },
        },
      ),
    );
    expect(tofu(['init', '-backend=false'])).toMatchObject({ status: 0 });
    const { diagnostics } = JSON.parse(tofu(['validate', '-json']).stdout);
    expect(diagnostics.map(({ range, detail }) => `${range?.filename}: ${detail}`)).toEqual([
      expect.stringMatching(/^wrong.tf.json: .*"taintz"/),
    ]);
  },
);

test('tofu reads any text back as that text, beside references that it evaluates', () => {
  const text = fc
    .array(
      fc.constantFrom(
        '$',
        '%',
        '{',
        '}',
        '${',
        '%{',
        '$${',
        '~',
        '\\',
        '"',
        '\n',
        '\r\n',
        '\b',
        '\f',
        'é',
        'var.x',
        ' ',
      ),
      { maxLength: 6 },
    )
    .map((pieces) => pieces.join(''));
  const samples = fc.sample(fc.tuple(text, text), { seed: 4, numRuns: 400 });
  const shapes = (value, list) =>
    samples.map(([a, b]) => [a, { [`k${a}`]: b }, a + value + b, [a + value, ...list, b]]);
  const tofu = tofuModule({
    'main.tf.json': {
      locals: {
        one: 'ONE',
        many: ['A', 'B'],
        all: toTerraform(shapes(to('local.one'), toList('local.many'))),
      },
    },
  });
  const { stdout, stderr } = tofu(['console'], 'base64encode(jsonencode(local.all))\n');
  expect(stderr).toBe('');
  expect(JSON.parse(Buffer.from(JSON.parse(stdout), 'base64').toString())).toEqual(
    shapes('ONE', ['A', 'B']),
  );
});
