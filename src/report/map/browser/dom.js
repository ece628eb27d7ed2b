/** Text goes into the page only as text nodes, so that no name can become markup. */
'use strict';

/** @typedef {Node | string | false | undefined} Content What is false or absent is left out. */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} with the id ${id}`);
  return found;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {Content[]} content
 */
function element(tag, attributes, ...content) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const part of content) {
    if (part) made.append(part);
  }
  return made;
}

/** @param {readonly Content[]} items */
function bullets(items) {
  return element('ul', { class: 'bullets' }, ...items.map((item) => element('li', {}, item)));
}

/**
 * @param {string} text
 * @param {() => void} follow
 */
function link(text, follow) {
  const button = element('button', { class: 'link' }, text);
  button.addEventListener('click', follow);
  return button;
}

/** Some consecutive items of a long list. Moving on makes only the items that come into range. */
class Stretch {
  /** @type {Map<number, HTMLElement>} */
  items = new Map();

  /**
   * @param {HTMLElement} parent the items come after its other children
   * @param {(index: number) => HTMLElement} make
   */
  constructor(parent, make) {
    this.parent = parent;
    this.make = make;
  }

  /** @param {{ start: number, end: number }} range */
  cover({ start, end }) {
    for (const [index, item] of this.items) {
      if (index >= start && index < end) continue;
      item.remove();
      this.items.delete(index);
    }
    for (let index = end - 1; index >= start; index--) {
      if (this.items.has(index)) continue;
      const item = this.make(index);
      this.parent.insertBefore(item, this.items.get(index + 1) ?? null);
      this.items.set(index, item);
    }
  }
}
