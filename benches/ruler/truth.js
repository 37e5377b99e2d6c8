// Runs in the browser: plants layout faults, and reports the CSS of the marked elements. Lengths are CSS pixels.
(() => {
  const every = (selector, root = document) => [...root.querySelectorAll(selector)];
  const boxOf = (thing) => ["x", "y", "width", "height"].map((key) => thing.getBoundingClientRect()[key]);
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  /** The colour of these layers, painted from the first. */
  function blend(layers) {
    for (const layer of ["#fff", ...layers]) {
      pen.fillStyle = layer;
      pen.fillRect(0, 0, 1, 1);
    }
    return "#" + [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((it) => it.toString(16).padStart(2, "0")).join("").toUpperCase();
  }
  const lineage = (element) => (element ? [...lineage(element.parentElement), getComputedStyle(element)] : []);
  const layers = (element) => lineage(element).map((css) => css.backgroundColor);

  function textRange(element) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { data } = walker.currentNode;
      if (!data.trim()) continue;
      const range = document.createRange();
      range.setStart(walker.currentNode, data.length - data.trimStart().length);
      range.setEnd(walker.currentNode, data.trimEnd().length);
      return range;
    }
    return null;
  }

  /** The border that shows: a real one or an inset ring, in another colour than the fill and the page. */
  function borderOf(element) {
    const css = getComputedStyle(element);
    const ring = css.boxShadow.match(/^(\w+\(.*?\)) 0px 0px 0px ([\d.]+)px inset/);
    const [color, width] = ring ? ring.slice(1) : [css.borderTopColor, css.borderTopWidth];
    const shown = blend([...layers(element), color]);
    const blendsIn = [element, element.parentElement].some((it) => blend(layers(it)) === shown);
    return parseFloat(width) && !blendsIn ? { width: parseFloat(width), color: shown } : null;
  }

  const isPainted = (element) => borderOf(element) || blend(layers(element)) !== blend(layers(element.parentElement));
  const paintedIn = (holder) => [holder, ...every("*", holder)].find((it) => it.offsetHeight > 10 && isPainted(it));

  function styleOf(holder) {
    const element = paintedIn(holder);
    if (!element) return null;
    const [css, box, border, range] = [getComputedStyle(element), boxOf(element), borderOf(element), textRange(element)];
    const [kind, edge] = [holder.dataset.box, border?.width ?? 0];
    const padding = {};
    // A card's text does not reach its right side, so nothing shows the padding there.
    if (kind === "card") for (const side of ["top", "bottom", "left"]) padding[side] = parseFloat(css[`padding-${side}`]);
    else if (range) {
      const [x, , width] = boxOf(range);
      Object.assign(padding, { left: x - box[0] - edge, right: box[0] + box[2] - x - width - edge });
    }
    const isPlain = lineage(element).every((it) => it.opacity === "1" && it.backgroundImage === "none");
    const radius = Math.min(parseFloat(css.borderTopLeftRadius), box[3] / 2);
    const shadow = holder.style.boxShadow.match(/([\d.]+)\) 0px (\d+)px (\d+)px/)?.slice(1).map(Number);
    const rounding = [css.backgroundColor, css.borderTopColor].some((color) => /^rgba.*, 0\.|^(okl|color)/.test(color)) ? 1 : 0;
    return { kind, box, rounding, fill: isPlain ? blend(layers(element)) : null, border, radius, padding, shadow };
  }

  function fontOf(element) {
    const [css, range] = [getComputedStyle(element), textRange(element)];
    const [line, next] = range.getClientRects();
    const facts = { size: parseFloat(css.fontSize), color: blend([...layers(element), css.color]) };
    return { box: [line.x, line.y, line.width, line.height], line_height: next ? next.y - line.y : null, ...facts };
  }

  const LONG = "Enterprise plan renews automatically every month";
  const pick = (list, die) => list[Math.floor(die * list.length)];

  /** Each takes three numbers from 0 to 1 and a card that no other fault is in, and returns the element at fault. */
  const planters = {
    overlap([how, far, which], card) {
      // The caption goes over the large figure, or over the title, which is of its own size.
      const caption = card.querySelector("[data-text=caption]");
      const other = which < 0.5 ? caption.previousSibling : card.firstChild;
      const middle = (element) => boxOf(element)[1] + element.offsetHeight / 2;
      const rise = middle(caption) - middle(other) - 0.3 * far * other.offsetHeight;
      caption.style.cssText += `;position:relative;top:${-Math.round(rise)}px;left:${Math.round(how * 14)}px`;
      if (which * 10 % 1 < 0.5) caption.style.color = "inherit";
      return caption;
    },
    overflow([, far], card) {
      const caption = card.querySelector("[data-text=caption]");
      const edge = card.getBoundingClientRect().right + 8 + 30 * far;
      for (let length = 1; length === 1 || (boxOf(textRange(caption))[0] + boxOf(textRange(caption))[2] < edge && length < LONG.length); length++) {
        caption.textContent = LONG.slice(0, length);
      }
      return caption;
    },
    cut_off([how, far], card) {
      const caption = card.querySelector("[data-text=caption]");
      card.style.overflow = "hidden";
      if (how < 0.6) caption.textContent = LONG;
      else {
        const slice = caption.getBoundingClientRect().y - card.getBoundingClientRect().y + caption.offsetHeight * (0.5 + 0.15 * far);
        card.style.cssText += `;padding-bottom:0;height:${Math.round(slice + card.clientTop)}px;align-self:flex-start`;
      }
      return caption;
    },
    broken_image([how]) {
      const [image] = every("img");
      if (how < 0.5) image.style.cssText = "";
      image.src = "data:image/png,missing";
      return image;
    },
    low_contrast([which, far]) {
      const text = pick(every("[data-text=note], [data-text=paragraph]"), which);
      const ground = blend(layers(text));
      const isDark = parseInt(ground.slice(3, 5), 16) < 128;
      text.style.color = blend([ground, `rgba(${isDark ? "255,255,255" : "0,0,0"},${(isDark ? 0.11 : 0.12) + (isDark ? 0.03 : 0.07) * far})`]);
      return text;
    },
    misaligned([which, far, item]) {
      const element = pick([...pick(every("[data-like]"), which).children], item);
      element.style.cssText += `;position:relative;top:${3 + Math.floor(far * 8)}px`;
      return element;
    },
    uneven_gap([which, far, item]) {
      const element = pick([...pick(every("[data-like]"), which).children].slice(1), item);
      element.style.marginLeft = `${5 + Math.floor(far * 16)}px`;
      return element;
    },
  };

  window.plantAndMeasure = async (plans) => {
    const cards = every("[data-box=card]");
    const planted = plans.map(({ kind, dice }, index) => [kind, planters[kind](dice, cards[(index + Math.floor(plans[0].dice[2] * 4)) % 4])]);
    await Promise.allSettled(every("img").map((image) => image.decode()));
    await new Promise(requestAnimationFrame);
    const faults = planted.map(([kind, element]) => ({ kind, box: boxOf(element) }));
    const rows = every("[data-row]").map((row) => every("[data-box]", row).map(styleOf));
    return { faults, rows, texts: every("[data-text]").map(fontOf) };
  };
})();
