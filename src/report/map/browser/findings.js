/** The findings on top of the page. */

const FINDINGS_AT_ONCE = 100;

class FindingList {
  panel = byId('findings', HTMLDetailsElement);
  list = byId('finding-list', HTMLUListElement);
  /** @type {HTMLElement | undefined} The link that last led away from the list. */
  followed;

  /** @param {(finding: Finding) => void} onFollow */
  constructor(onFollow) {
    this.onFollow = onFollow;
    this.listFrom(0);
  }

  /** Goes back to where the reader left the list. */
  focus() {
    if (findings.length > 0) this.panel.open = true;
    const first = this.list.querySelector('button') ?? this.panel.querySelector('summary');
    (this.followed ?? first)?.focus();
  }

  /** @param {number} start */
  listFrom(start) {
    const end = start + FINDINGS_AT_ONCE;
    this.list.append(...findings.slice(start, end).map((finding) => this.itemOf(finding)));
    if (end >= findings.length) return;

    const more = link(`Show more (${findings.length - end} left)`, () => {
      more.parentElement?.remove();
      this.listFrom(end);
      this.list.children[end].querySelector('button')?.focus();
    });
    this.list.append(element('li', {}, more));
  }

  /**
   * A finding about a row leads to it. Any other has no cell to show its fix, and so gives it here.
   * @param {Finding} finding
   */
  itemOf(finding) {
    const hasRow = findingsByPath.has(finding.path);
    const subject = hasRow ? this.linkTo(finding) : element('strong', {}, finding.path);
    const text = hasRow ? headline(finding) : `${headline(finding)}. Fix: ${finding.fix}`;
    const rule = element('code', { class: 'soft' }, finding.rule);
    const sentence = element('p', {}, subject, ` ${text} `, rule);
    const item = element('li', hasRow ? { class: 'leads' } : {}, severityLabel(finding), sentence);
    // The whole line leads there too, unless the reader is selecting its text.
    item.addEventListener('click', ({ target }) => {
      if (hasRow && target !== subject && getSelection()?.type !== 'Range') subject.click();
    });
    return item;
  }

  /** @param {Finding} finding */
  linkTo(finding) {
    const button = link(finding.path, () => {
      this.followed = button;
      this.onFollow(finding);
    });
    return button;
  }
}
