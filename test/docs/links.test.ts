import * as fs from 'node:fs';
import * as path from 'node:path';
import { markdownFiles } from './pages';
import { ROOT } from '../support/scratch';

const pages = markdownFiles().map(({ name, text }) => ({
  name,
  prose: text.replace(/^```[^]*?^```/gm, ''),
}));
const linksOf = ({ name, prose }) =>
  [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
    from: name,
    to: file ? path.join(path.dirname(name), file) : name,
    anchor,
  }));
const anchorsOf = ({ prose }) =>
  [...prose.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replace(/ /g, '-'),
  );

test('every link leads to a file, and to a heading in it', () => {
  const isBroken = ({ to, anchor }) => {
    const page = pages.find(({ name }) => name === to);
    return (
      !fs.existsSync(path.join(ROOT, to)) || (anchor && page && !anchorsOf(page).includes(anchor))
    );
  };
  expect(pages.flatMap(linksOf).filter(isBroken)).toEqual([]);
});

test('every page under docs is linked from another', () => {
  const linked = new Set(
    pages
      .flatMap(linksOf)
      .filter(({ from, to }) => from !== to)
      .map(({ to }) => to),
  );
  expect(
    pages.map(({ name }) => name).filter((name) => name.startsWith('docs') && !linked.has(name)),
  ).toEqual([]);
});
