import { karpenterCode } from './import-karpenter';
import { describeGaps } from './partial';
import { joinParagraphs } from './plain-text';
import {
  arrayLiteral,
  comment,
  objectLiteral,
  properties,
  recordLiteral,
  stringLiteral,
} from './typescript-code';
import { ONE } from '../model/quantity';
import { isGpuResource, Resources } from '../model/resources';
import { formatTaint, Taint } from '../model/taint';
import { someOf } from '../model/text';
import { Gap } from '../model/view';
import { LABEL, NVIDIA_GPU } from '../model/well-known';
import { ImportedCluster } from '../operations/import/import';
import { ImportedPool } from '../operations/import/imported-pool';
import { Label } from '../operations/node-labels';

const HEADER = [
  'The node pools of a cluster, from "cdk8s-placement import". Each is made elsewhere: it can place',
  "workloads and is checked, but emits nothing. Sizes are those of each pool's largest node.",
  '',
  'To take a pool over, give the Cluster a provisioner, and turn NodePool.fromAttributes(...) into',
  'new NodePool(...), or new DedicatedNodePool(...) if it has taints. Remove the labels and the selector',
  "that its platform sets, and compare what synth writes with the pool's present config before you apply it.",
].map((line) => comment(line).trimEnd());

const CDK8S_NAMES = ['App', 'Chart', 'Duration', 'Size'];
const MEBIBYTE = 1024n * 1024n * ONE;

/** These systems and architectures need no prop. */
const DEFAULTS = ['linux', 'amd64'];
const ENUM_MEMBERS: ReadonlyMap<string | undefined, string> = new Map([
  ['arm64', 'Architecture.ARM64'],
  ['windows', 'OperatingSystem.WINDOWS'],
]);

/** A cdk8s program, in TypeScript. */
export function importProgram(cluster: ImportedCluster, missing: readonly Gap[]): string[] {
  const variables = new Set<string>();
  const declarations = cluster.pools.map((pool) =>
    poolDeclaration(pool, claimVariable(pool.name, variables)),
  );
  return joinParagraphs([
    [...partialComment(missing), ...HEADER, ...importLines(declarations.flat())],
    appLines(cluster),
    ...declarations,
    ['app.synth();'],
  ]);
}

function partialComment(missing: readonly Gap[]): string[] {
  if (missing.length === 0) return [];
  return [comment(`Partial view: ${describeGaps(missing)}.`), '//'];
}

/** Only the names that are used, so that the program passes `noUnusedLocals`. */
function importLines(declarations: readonly string[]): string[] {
  const code = declarations
    .filter((line) => !line.startsWith('//'))
    .join('\n')
    .replace(/'(\\.|[^'\\])*'/g, '');
  const used = new Set(['App', 'Chart', 'Cluster', ...(code.match(/\b[A-Z]\w+(?=\.)/g) ?? [])]);
  const fromCdk8s = CDK8S_NAMES.filter((name) => used.has(name));
  const fromLibrary = [...used].filter((name) => !CDK8S_NAMES.includes(name)).sort();
  return [
    `import { ${fromCdk8s.join(', ')} } from 'cdk8s';`,
    `import { ${fromLibrary.join(', ')} } from 'cdk8s-placement';`,
  ];
}

function appLines({ leftOut, extendedResourceToleration }: ImportedCluster): string[] {
  const props = objectLiteral({
    extendedResourceToleration: extendedResourceToleration || undefined,
    hasUndeclaredNodes: leftOut.length > 0 || undefined,
  });
  const lines = ['const app = new App();'];
  if (leftOut.length > 0) {
    const nodes = someOf(leftOut);
    lines.push(comment(`No label tells ${nodes} from the other nodes, so no pool describes them.`));
  }
  return [
    ...lines,
    `export const cluster = new Cluster(app, 'cluster'${props ? `, ${props}` : ''});`,
    "export const chart = new Chart(app, 'pools');",
  ];
}

function poolDeclaration(pool: ImportedPool, variable: string): string[] {
  const props = properties({
    selector: recordLiteral(pool.selector),
    labels: recordLiteral([...pool.labels, ...unusualSystemLabels(pool)]),
    taints: arrayLiteral(pool.taints.map(taintCode)),
    startupTaints: arrayLiteral(pool.startupTaints.map(taintCode)),
    allocatable: allocatableCode(pool.allocatable),
    instanceTypes: arrayLiteral(pool.instanceTypes.map(stringLiteral)),
    zones: arrayLiteral(pool.zones.map(stringLiteral)),
    architecture: ENUM_MEMBERS.get(pool.architecture),
    os: ENUM_MEMBERS.get(pool.os),
    spot: pool.spot || undefined,
    minNodes: pool.minNodes,
    maxNodes: pool.maxNodes,
    ...(pool.karpenter && karpenterCode(pool.karpenter)),
  });
  return [
    ...pool.remarks.map(comment),
    `export const ${variable} = NodePool.fromAttributes(chart, ${stringLiteral(pool.name)}, {`,
    '  cluster,',
    ...props.flatMap((prop) => `  ${prop},`.split('\n')),
    '});',
  ];
}

/** A system or architecture that has no enum member is given as a label. */
function unusualSystemLabels({ os = '', architecture = '', selector }: ImportedPool): Label[] {
  const labels: Label[] = [
    [LABEL.os, os],
    [LABEL.arch, architecture],
  ];
  return labels
    .filter(([, value]) => value !== '' && !DEFAULTS.includes(value) && !ENUM_MEMBERS.has(value))
    .filter(([key]) => !selector.some(([used]) => used === key));
}

function allocatableCode(allocatable: Resources): string | undefined {
  const names = [...allocatable.keys()];
  const gpu = names.includes(NVIDIA_GPU) ? NVIDIA_GPU : names.find(isGpuResource);
  const cpu = allocatable.get('cpu');
  const memory = mebibytes(allocatable);
  const wholeUnits = (name: string): string => String(allocatable.get(name)! / ONE);
  const others = names.filter((name) => !['cpu', 'memory', gpu].includes(name));
  return objectLiteral({
    cpu: cpu && Number(cpu) / Number(ONE),
    memory: memory > 0n ? `Size.mebibytes(${memory})` : undefined,
    gpus: gpu && wholeUnits(gpu),
    gpuResource: gpu && gpu !== NVIDIA_GPU ? stringLiteral(gpu) : undefined,
    resources: recordLiteral(others.map((name) => [name, wholeUnits(name)])),
  });
}

function mebibytes(allocatable: Resources): bigint {
  return (allocatable.get('memory') ?? 0n) / MEBIBYTE;
}

function taintCode(taint: Taint): string {
  return `Taint.parse(${stringLiteral(formatTaint(taint))})`;
}

/** Names a pool's variable, and adds the name to `taken`. */
function claimVariable(poolName: string, taken: Set<string>): string {
  const stem = variableStem(poolName);
  let variable = stem;
  for (let suffix = 2; taken.has(variable); suffix++) variable = `${stem}${suffix}`;
  taken.add(variable);
  return variable;
}

/** `gpuLargePool` for both `gpu-large` and `gpu-large-pool`. */
function variableStem(poolName: string): string {
  const pieces = poolName.toLowerCase().split(/[^a-z0-9]+/);
  if (pieces.length > 1 && pieces.at(-1) === 'pool') pieces.pop();
  const [first, ...others] = [...pieces, 'pool'].filter((word) => word !== '');
  const capitalized = others.map((word) => word[0].toUpperCase() + word.slice(1));
  // An identifier cannot start with a digit.
  return first.replace(/^\d/, '_$&') + capitalized.join('');
}
