import { typescript } from 'projen';

const ENGINE = ['model', 'machines', 'scheduling', 'simulation', 'advice'];

/** Each folder of `src`, and the folders that it may import. Imports point towards `model`. */
const LAYERS: Record<string, string[]> = {
  model: [],
  machines: ['model'],
  scheduling: ['model', 'machines'],
  simulation: ['model', 'machines', 'scheduling'],
  advice: ['model', 'machines', 'scheduling', 'simulation'],
  rules: ENGINE,
  operations: [...ENGINE, 'rules'],
  report: [...ENGINE, 'rules', 'operations'],
  provisioners: ['model', 'machines'],
  input: ['model', 'machines'],
  constructs: [...ENGINE, 'rules', 'operations', 'report', 'provisioners'],
  cli: [...ENGINE, 'rules', 'operations', 'report', 'input'],
};

export function configureLint(project: typescript.TypeScriptProject): void {
  const eslint = project.eslint!;
  eslint.addRules({
    'no-nested-ternary': 'error',
    'import/no-restricted-paths': [
      'error',
      {
        zones: Object.entries(LAYERS).map(([layer, allowed]) => ({
          target: `./src/${layer}`,
          from: './src',
          except: [layer, ...allowed].map((folder) => `./${folder}`),
        })),
      },
    ],
  });
  // The benchmarks' measured programs are plain JavaScript, so that no compiler's time is in their
  // figures.
  eslint.addOverride({
    files: ['*.js'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  });
  // An app that the release test runs as it is.
  eslint.allowDefaultProjectFiles('test/release/two-versions.js');
  // These resolve only once they are installed, or once the library is compiled.
  eslint.addRules({
    'import/no-unresolved': ['error', { ignore: ['^cdk8s-placement', '^@acme/'] }],
  });
  eslint.addOverride({
    files: ['src/*/**/*.ts'],
    excludedFiles: ['src/constructs/**'],
    rules: {
      'no-restricted-imports': ['error', { patterns: ['cdk8s', 'cdk8s-plus-*', 'constructs'] }],
    },
  });
}
