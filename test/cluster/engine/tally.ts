import { asJson, fitsByNode, prepared } from '../../support/engine';

/** Counts what a random run met, so that a test can insist that it met enough of everything. */
export class Tally {
  private readonly counts = new Map<string, number>();

  public add(what, count = 1) {
    this.counts.set(what, (this.counts.get(what) ?? 0) + count);
  }

  public get(what) {
    return this.counts.get(what) ?? 0;
  }

  /** Those of `expected` that were met fewer than `least` times. */
  public scarce(expected, least) {
    return expected
      .filter((what) => this.get(what) < least)
      .map((what) => `${what}: ${this.get(what)}`);
  }

  public print(title) {
    process.stdout.write(
      `${title}: ${[...this.counts]
        .sort()
        .map(([what, count]) => `${what} ${count}`)
        .join(', ')}\n`,
    );
  }
}

/**
 * Counts the pairs that one thing alone decided, since a fault in any other pair could hide behind
 * a second reason.
 * @param features by name, a function that takes the feature out of a pod. It counts where that
 * changes the verdict.
 */
export function tallyPairs(
  { judged, state, inventory },
  features: Record<string, (pod: any) => unknown>,
) {
  const tally = new Tally();
  for (const pod of judged) {
    const fits = fitsByNode(state, prepared(pod, inventory));
    tally.add('pairs', fits.length);
    for (const { reasons } of fits) {
      if (reasons.length <= 1) tally.add(reasons.length === 0 ? 'yes' : nameOf(reasons[0]));
    }
    for (const [feature, remove] of Object.entries(features)) {
      const without = asJson(pod);
      remove(without);
      const candidate =
        JSON.stringify(without) === JSON.stringify(pod) ? undefined : prepared(without, inventory);
      if (candidate?.refusals.length === 0) {
        tally.add(
          feature,
          fitsByNode(state, candidate).filter(({ verdict }, i) => verdict !== fits[i].verdict)
            .length,
        );
      }
    }
  }
  return tally;
}

function nameOf(reason) {
  switch (reason.kind) {
    case 'taint':
      return reason.taint.effect;
    case 'label':
      return `${reason.field ? 'matchFields ' : ''}${reason.requirement.operator}`;
    case 'dead-term':
      return reason.requirement ? 'unreadable term' : 'empty term';
    case 'resource':
      return reason.resource;
    case 'volume':
      return reason.byZoneLabel ? 'volume zone' : 'volume affinity';
    case 'spread':
      return reason.missingLabel ? 'spread label' : 'spread skew';
    case 'pod-anti-affinity':
      return reason.existing ? 'their anti-affinity' : 'own anti-affinity';
    default:
      return reason.kind;
  }
}
