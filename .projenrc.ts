import { cdk8s, javascript, typescript } from 'projen';
import { addBrowserFiles } from './projenrc/browser';
import { configureLint } from './projenrc/lint';
import { addSuite } from './projenrc/suites';
import { addWorkflow } from './projenrc/workflow';

const BUILT_INS = 'Array BigInt Boolean JSON Map Math Number Object Set String WeakMap'.split(' ');

const project = new cdk8s.ConstructLibraryCdk8s({
  name: 'cdk8s-placement',
  description: 'Node pools, taints and tolerations for cdk8s: what synthesizes, schedules.',
  keywords: ['cdk8s', 'kubernetes', 'taints', 'tolerations', 'node-pools', 'scheduling'],
  author: 'The cdk8s-placement authors',
  authorAddress: 'https://github.com/cdk8s-placement',
  authorOrganization: true,
  repositoryUrl: 'https://github.com/cdk8s-placement/cdk8s-placement.git',
  defaultReleaseBranch: 'main',
  stability: 'experimental',

  packageManager: javascript.NodePackageManager.NPM,
  projenrcTs: true,
  projenrcTsOptions: { runner: typescript.TypeScriptRunner.tsx() },
  // The next projen, jsii-rosetta, commander and verdaccio all need Node 22.
  projenVersion: '~0.104.9',
  jsiiVersion: '~6.0.25',
  typescriptVersion: '~6.0.3',
  minNodeVersion: '20.16.0',

  cdk8sVersion: '2.70.0',
  constructsVersion: '10.3.0',
  peerDeps: ['cdk8s-plus-28@^2.5.6'],
  bundledDeps: ['js-yaml@^4.1.1', 'commander@^14', 'jsonc-parser@^3.3.1', 'csv-parse@^7.0.3'],
  bin: { 'cdk8s-placement': 'lib/cli/main.js', 'kubectl-placement': 'lib/cli/main.js' },
  allowScripts: ['esbuild'],
  publishToPypi: { distName: 'cdk8s-placement', module: 'cdk8s_placement' },
  publishToGo: { moduleName: 'github.com/cdk8s-placement/cdk8s-placement-go' },
  publishToMaven: {
    javaPackage: 'io.github.cdk8splacement',
    mavenGroupId: 'io.github.cdk8s-placement',
    mavenArtifactId: 'cdk8s-placement',
  },
  publishToNuget: { dotNetNamespace: 'Cdk8sPlacement', packageId: 'Cdk8sPlacement' },

  prettier: true,
  prettierOptions: {
    settings: { printWidth: 100, singleQuote: true },
    ignoreFile: false,
  },
  eslintOptions: {
    dirs: ['src'],
    devdirs: ['test', 'bench', 'examples', 'scripts'],
    fileExtensions: ['.ts', '.js'],
    ignorePatterns: ['*.d.ts', 'node_modules/', 'examples/**/lib/'],
  },
  // Inline source maps would triple what Node has to read at every start.
  tsconfig: { compilerOptions: { inlineSourceMap: false, inlineSources: false } },
  sampleCode: false,
  integrationTestAutoDiscover: false,
  release: false,
  depsUpgrade: false,
  buildWorkflow: false,
  pullRequestTemplate: false,
  githubOptions: { mergify: false, pullRequestLint: false },
  jestOptions: {
    updateSnapshot: javascript.UpdateSnapshot.NEVER,
    junitReporting: false,
    jestConfig: {
      collectCoverage: false,
      // The default leaves one core idle, which is half of a small machine.
      maxWorkers: '100%',
      testTimeout: 120_000,
      // Jest's sandbox is slow to look up a global, which doubles the time of the long comparisons.
      additionalOptions: { sandboxInjectedGlobals: BUILT_INS },
      testPathIgnorePatterns: [
        '/node_modules/',
        '<rootDir>/test/cluster/',
        '<rootDir>/test/release/',
      ],
      modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/examples/.*/package.json'],
      moduleNameMapper: {
        '^cdk8s-placement$': '<rootDir>/src/index.ts',
        '^cdk8s-placement/jest$': '<rootDir>/src/jest.ts',
      },
    },
  },
});

project.addDevDeps(
  '@alicloud/cs20151215',
  '@darabonba/typescript',
  '@microsoft/jest-sarif@1.0.0-beta.0',
  '@types/js-yaml',
  'ajv@^8',
  'cdk8s-cli@^2.207.60',
  'cdk8s-plus-34',
  'esbuild',
  'fast-check@^4',
  'jsii-rosetta@6.0.17',
  'playwright-core',
  'verdaccio@6.8.0',
);
// The dev copy of cdk8s is the oldest that we allow; the hooks are tested on this one too.
project.addDevDeps('cdk8s-newest@npm:cdk8s@^2.70.106');
// 2.238 makes npm warn of its peers, and later ones need a newer `constructs` than the dev copy.
project.addDevDeps('aws-cdk-lib@2.237.1');

// Tests carry no type annotations, and only the source is type-checked.
for (const option of [
  'strict',
  'noImplicitAny',
  'strictNullChecks',
  'strictPropertyInitialization',
]) {
  project.tryFindObjectFile('test/tsconfig.json')!.addOverride(`compilerOptions.${option}`, false);
}

project.package.addVersion('0.1.0');
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
project.package.addField('exports', {
  '.': './lib/index.js',
  './jest': './lib/jest.js',
  './pools.schema.json': './schemas/pools.schema.json',
  './package.json': './package.json',
  './.jsii': './.jsii',
  './.warnings.jsii.js': './.warnings.jsii.js',
});
project.package.addField('typesVersions', { '*': { jest: ['lib/jest.d.ts'] } });
project.package.addField('files', ['lib', 'schemas', '.jsii', 'API.md', 'docs/rbac.yaml']);
project.package.setScript('prepare', 'projen compile');

project.tasks.addEnvironment('JSII_SILENCE_SUPPORT_WARNING', '1');
project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');
// jsii leaves the output of deleted sources behind, and it would be packed.
project.compileTask.prependExec('rm -rf lib');
// Loading the command line's modules one by one would add an eighth to a check of 1,000 pods.
project.compileTask.exec(
  'esbuild src/cli/main.ts --bundle --platform=node --target=node20 --packages=external' +
    ' --outfile=lib/cli/main.js --log-level=warning',
);
project.packageTask.reset();
project.packageTask.spawn(project.tasks.tryFind('package:js')!);

project.addTask('example', {
  description: 'Synthesize the quick start',
  cwd: 'examples/quick-start',
  exec: 'cdk8s synth --no-check-upgrade',
});
project.addTask('typecheck', {
  description: 'Type-check the source',
  exec: 'tsc --noEmit -p tsconfig.json',
});
project.addTask('bench', {
  description: 'Run the benchmarks',
  steps: [{ spawn: 'compile' }, { exec: 'tsx bench/run.ts', receiveArgs: true }],
});
// The examples and the command line are tested as users run them, from lib.
project.testTask.reset();
project.testTask.spawn(project.compileTask);
// ESLint is a task of its own, as it would add a third to the wait.
project.testTask.exec('jest --ci', { receiveArgs: true });
addSuite(
  project,
  'cluster',
  "Run the tests that need a real control plane or a vendor's validator",
);
addSuite(
  project,
  'release',
  'Pack, publish to a local registry, install, and generate the other languages',
);

project.gitignore.addPatterns(
  '/examples/**/cdk.out/',
  '/examples/**/dist/',
  '/examples/**/dist-pools/',
  '/examples/**/lib/',
  '.jsii.tabl.json',
  '/.scratch/',
);

addBrowserFiles(project);
configureLint(project);
addWorkflow(project);
project.synth();
