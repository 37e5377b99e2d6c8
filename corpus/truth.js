// Evaluated in a corpus page: gives what it shows, as the browser laid it out. README.md lists the attributes.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const edges = (left, top, right, bottom) => [left, top, right - left, bottom - top].map(Math.round);
  const around = (rects) =>
    edges(
      Math.min(...rects.map((rect) => rect.left)),
      Math.min(...rects.map((rect) => rect.top)),
      Math.max(...rects.map((rect) => rect.right)),
      Math.max(...rects.map((rect) => rect.bottom)),
    );
  const box = (element) => around([element.getBoundingClientRect()]);
  const hex = (css) =>
    "#" + css.match(/\d+/g).slice(0, 3).map((channel) => Number(channel).toString(16).padStart(2, "0")).join("").toUpperCase();

  function* characters() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      let owner = node.parentElement;
      while (getComputedStyle(owner).display === "inline") owner = owner.parentElement;
      for (let offset = 0; offset < node.length; offset++) {
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        const rect = range.getBoundingClientRect();
        if (rect.width > 0) yield { text: node.data[offset], rect, owner, style: getComputedStyle(node.parentElement) };
      }
    }
  }

  function lines() {
    const runs = [];
    for (const character of characters()) {
      const last = runs.at(-1)?.at(-1);
      const continues = last?.owner === character.owner && character.rect.top < last.rect.top + last.rect.height / 2;
      if (continues) runs.at(-1).push(character);
      else runs.push([character]);
    }
    return runs.flatMap((run) => {
      const ink = run.filter((character) => character.text.trim());
      if (!ink.length) return [];
      const colors = new Set(ink.map((character) => hex(character.style.color)));
      return {
        text: run.map((character) => character.text).join("").replaceAll("\n", " ").trim(),
        box: around(ink.map((character) => character.rect)),
        size: parseFloat(ink[0].style.fontSize),
        mono: ink[0].style.fontFamily.includes("Mono"),
        color: colors.size === 1 ? [...colors][0] : null,
      };
    });
  }

  const { extension = "png", dominant } = document.body.dataset;
  const found = {
    code: all("[data-code]").map((element) => element.textContent.trimEnd().split("\n")),
    tables: all("table").map((table) => [...table.rows].map((row) => [...row.cells].map((cell) => cell.innerText))),
    controls: all("[data-control]").map((element) => {
      const { control: kind, state = null, label = element.innerText } = element.dataset;
      return { kind, label, state, box: box(element), ...(kind === "input" && { value: element.innerText }) };
    }),
    values: all("[data-value]").map(({ dataset }) => [dataset.label, Number(dataset.value)]),
    panes: all("[data-pane]").map(box),
    pictures: all("[data-picture]").map(box),
    squiggles: all("[data-squiggle]").map((element) => ({ text: element.innerText, box: box(element) })),
  };
  const absent = { tables: found.tables, charts: found.values, controls: found.controls };
  return {
    extension,
    size: box(document.body).slice(2),
    ...(dominant && { dominant }),
    lines: lines(),
    ...Object.fromEntries(Object.entries(found).filter(([, items]) => items.length)),
    none: Object.keys(absent).filter((kind) => !absent[kind].length),
  };
})();
