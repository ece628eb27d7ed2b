import { capacityFindingsIn } from '../support/capacity';
import { examplesIn, synthExample } from '../support/examples';

test.each(examplesIn())('%s synthesizes with no finding, to the same output as before', (name) => {
  const { folder, status, stderr, manifests, poolFiles } = synthExample(name);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(capacityFindingsIn(folder)).toEqual([]);
  expect(Object.keys(manifests)).not.toEqual([]);
  for (const [file, text] of Object.entries({ ...manifests, ...poolFiles })) {
    expect(text).toMatchSnapshot(file);
  }
});
