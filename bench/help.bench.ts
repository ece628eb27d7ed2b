import { CLI, inTurns, ratioRow, Row } from './support/measure';

export default async function (): Promise<Row[]> {
  const [help, bare] = await inTurns(20, [CLI, '--help'], ['--eval', '']);
  return [ratioRow('--help, against a bare start of node', help, bare, 2)];
}
