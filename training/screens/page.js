// Runs in the browser: shows one composed page, and reports where its marked elements and its text came to lie.

/** @typedef {[number, number, number, number]} Box  x, y, width and height, in CSS pixels */
/** @typedef {{kind: string, box: Box, front: boolean, whole: boolean, [fact: string]: unknown}} Item */

/** The libraries that the page has loaded. */
const libraries = /** @type {Record<string, any>} */ (window);
/** @type {(() => void)[]} */
let cleanUps = [];
/** @type {any} */
let vueApp;
let figureCount = 0;

/** @type {(selector: string) => HTMLElement[]} */
const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
/** @type {() => Promise<number>} */
const nextFrame = () => new Promise(requestAnimationFrame);

/** @param {string} plugin */
function mountWidgets(plugin) {
  const { Vue } = libraries;
  vueApp ??= Vue.createApp({}).use(libraries[plugin]);
  for (const holder of all("[data-vue]")) {
    const node = Vue.h({ template: holder.dataset.vue, setup: () => ({ library: Vue.markRaw(libraries[plugin]) }) });
    node.appContext = vueApp._context;
    Vue.render(node, holder);
    cleanUps.push(() => Vue.render(null, holder));
  }
}

/** @type {Record<string, (holder: HTMLElement, spec: any) => void | Promise<void>>} */
const figureDrawers = {
  echarts(holder, spec) {
    const chart = libraries.echarts.init(holder, null, { renderer: "svg" });
    chart.setOption(spec);
    cleanUps.push(() => chart.dispose());
  },
  chartjs(holder, spec) {
    const canvas = Object.assign(document.createElement("canvas"), { width: holder.clientWidth, height: holder.clientHeight });
    const chart = new libraries.Chart(holder.appendChild(canvas), spec);
    cleanUps.push(() => chart.destroy());
  },
  async mermaid(holder, spec) {
    holder.innerHTML = (await libraries.mermaid.render(`figure${figureCount++}`, spec)).svg;
    const drawing = /** @type {SVGSVGElement} */ (holder.firstElementChild);
    drawing.style.width = `${0.85 * drawing.viewBox.baseVal.width}px`;
  },
  async graphviz(holder, spec) {
    libraries.graphviz ??= await libraries.Viz.instance();
    holder.append(libraries.graphviz.renderSVGElement(spec));
  },
};

/**
 * The part of `rect` that the panes around `element` do not cut off.
 * @param {Element} element
 * @param {DOMRect} rect
 */
function visiblePart(element, rect) {
  let { left, top, right, bottom } = rect;
  for (let pane = element.closest(".g-clip, #page"); pane; pane = pane.parentElement?.closest(".g-clip, #page") ?? null) {
    const edge = pane.getBoundingClientRect();
    [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
    [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
  }
  if (right - left < 1 || bottom - top < 1) return null;
  return {
    box: /** @type {Box} */ ([left, top, right - left, bottom - top]),
    whole: (right - left) * (bottom - top) > 0.9 * rect.width * rect.height,
    front: element.closest(".g-front") !== null,
  };
}

/**
 * Each visible run of text under `root`. One that wraps has no `text`.
 * @param {Element} root
 */
function textsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const found = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [owner, text] = [node.parentElement, node.textContent?.trim()];
    if (!owner || !text || owner.closest(".g-icon, .g-unread")) continue;
    range.selectNodeContents(node);
    const place = visiblePart(owner, range.getBoundingClientRect());
    const size = parseFloat(getComputedStyle(owner).fontSize);
    if (place) found.push({ ...place, size, length: text.length, text: range.getClientRects().length === 1 ? text : null });
  }
  return found;
}

/**
 * @param {HTMLElement} element
 * @returns {Item[]}
 */
function itemsOf(element) {
  const facts = JSON.parse(element.dataset.truth ?? "");
  if (facts.kind === "tabs") {
    return textsIn(element).map(({ box, front, whole, text }, index) => (
      { kind: "tab", box, front, whole, label: text, state: index === facts.current ? "on" : "off" }
    ));
  }
  const place = visiblePart(element, element.getBoundingClientRect());
  if (place && element instanceof HTMLTableElement) {
    const rows = [...element.rows].filter((row) => visiblePart(row, row.getBoundingClientRect())?.whole);
    facts.rows = rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()));
  }
  return place ? [{ ...facts, ...place }] : [];
}

/** @param {{html: string, style: string, root: Record<string, string>, vue: string | null}} page */
libraries.show = async ({ html, style, root, vue }) => {
  cleanUps.forEach((cleanUp) => cleanUp());
  cleanUps = [];
  for (const [name, value] of Object.entries(root)) {
    for (const element of all("html, body")) element.setAttribute(name, value);
  }
  const [page] = all("#page");
  page.style.cssText = style;
  page.innerHTML = html;
  if (vue) mountWidgets(vue);
  for (const box of all("[data-mixed]")) Object.assign(box, { indeterminate: true });
  for (const holder of all("[data-figure]")) {
    const { library, spec } = JSON.parse(holder.dataset.figure ?? "");
    await figureDrawers[library](holder, spec);
  }
  const photos = [...html.matchAll(/url\('(file:[^']+)'\)/g)].map(([, src]) => Object.assign(new Image(), { src }).decode());
  await Promise.all([...photos, nextFrame()]);
  // Ionic loads each component when it is first used.
  await Promise.all(all(".g-widget > *").filter((widget) => widget.localName.startsWith("ion-")).map(async (widget) => {
    await customElements.whenDefined(widget.localName);
    await /** @type {any} */ (widget).componentOnReady();
  }));
  await nextFrame();
  await document.fonts.ready;
  return { items: all("[data-truth]").flatMap(itemsOf), texts: textsIn(page) };
};
