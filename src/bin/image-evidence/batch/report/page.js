// The report's search and overlays. Text from images reaches the page only through textContent.
const search = document.getElementById("search");
const main = document.querySelector("main");
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, "");
const cards = [...main.children].map((element) => ({
  element,
  text: folded(element.querySelector("h2").textContent + element.querySelector("pre").textContent),
}));
const inView = new Set();

function svg(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

// Wraps each place of the query in a <mark>. Folding may change a character's length, so each folded unit notes its source.
function highlight(element, query) {
  const characters = [...element.textContent];
  const pieces = characters.map(folded);
  const sources = pieces.flatMap((piece, index) => Array(piece.length).fill(index));
  const text = pieces.join("");
  let done = 0;
  element.replaceChildren();
  for (let at = query ? text.indexOf(query) : -1; at >= 0; at = text.indexOf(query, at + query.length)) {
    const [start, end] = [Math.max(done, sources[at]), sources[at + query.length - 1] + 1];
    const mark = Object.assign(document.createElement("mark"), { textContent: characters.slice(start, end).join("") });
    element.append(characters.slice(done, start).join(""), mark);
    done = end;
  }
  element.append(characters.slice(done).join(""));
}

function markText(card, query) {
  const text = card.querySelector("pre");
  for (const element of [card.querySelector("h2 a") ?? card.querySelector("h2"), text]) highlight(element, query);
  const first = text.querySelector("mark");
  text.scrollTop = first ? first.offsetTop - text.offsetTop - text.clientHeight / 3 : 0;
}

// Only cards in view have an overlay: a large batch has millions of boxes.
function draw(card) {
  const query = folded(search.value);
  if (inView.has(card)) markText(card, query);
  const figure = card.querySelector("figure");
  if (!figure) return;
  figure.querySelector("svg")?.remove();
  if (!inView.has(card)) return;
  const overlay = svg("svg", { viewBox: `0 0 ${figure.dataset.size}` });
  for (const [layer, x, y, width, height, words] of JSON.parse(figure.dataset.boxes)) {
    const label = [words].flat().filter(Boolean).join(" ");
    const rect = overlay.appendChild(svg("rect", { class: layer, x, y, width, height }));
    rect.classList.toggle("match", layer === "text" && query !== "" && folded(label).includes(query));
    rect.appendChild(svg("title", {})).textContent = label;
  }
  figure.append(overlay);
}

function filter() {
  const query = folded(search.value);
  for (const { element, text } of cards) element.hidden = !text.includes(query);
  const shown = cards.filter(({ element }) => !element.hidden).length;
  document.getElementById("count").textContent = `${shown} of ${cards.length} images`;
  inView.forEach((card) => draw(card));
}

const observer = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) inView.add(target);
    else inView.delete(target);
    draw(target);
  }
}, { rootMargin: "600px" });
for (const { element } of cards) observer.observe(element);

search.addEventListener("input", filter);
main.addEventListener("click", ({ target }) => target.closest("figure")?.closest("article").classList.toggle("open"));
for (const box of document.querySelectorAll("header [type=checkbox]")) {
  box.addEventListener("change", () => main.classList.toggle(`no-${box.name}`, !box.checked));
}
filter();
