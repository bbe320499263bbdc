
// The tree's boxes and edges: folding, choosing, panning and zooming.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const view = byId("view");
const board = new Board(byId("board"), data.board);

function element(parent, name, className, textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(name), { className, textContent }));
}

function readNode([text, uci, kind, score, bound, window, detail, notes, isBest, isOpen, changes, below], parent) {
  const node = { text, uci, kind, score, bound, window, detail, notes, isBest, isOpen, changes, parent };
  node.children = below.map((child) => readNode(child, node));
  return node;
}

const root = readNode(data.root, null);
let chosen = root;
let shown = [];
let openLine = [];
// While the search is stepped through, a node is "future" until it is entered and "pending" until it has a score.
let stageOf = () => "";
let describe = () => {};

function lineTo(node) {
  return node ? [...lineTo(node.parent), node] : [];
}

function showPosition(target, node) {
  const pieces = Object.assign({}, ...lineTo(node).map((each) => each.changes));
  const { files, ranks } = data.board;
  const row = (rank) => Array.from({ length: files }, (_, file) => pieces[rank * files + file] || " ").join("");
  const rows = Array.from({ length: ranks }, (_, index) => row(ranks - 1 - index).replace(/ +/g, (gap) => gap.length));
  target.show(rows.join("/"), node.uci);
}

function makeBox(node) {
  node.box = Object.assign(document.createElement("div"), { role: "treeitem", ariaLevel: lineTo(node).length });
  node.box.dataset.children = node.children.length;
  node.box.onclick = () => setOpen(node, node !== chosen || !isOpen(node));
  const words = element(node.box, "div", "words");
  element(words, "span", "name", node.text);
  element(words, "span", "score", `${node.bound} ${node.score}`);
  const ends = node.window.map((end, index) => `${"αβ"[index]} ${end}`.replaceAll(" ", "\u00a0"));
  element(words, "div", "detail", [...ends, node.detail.replace("depth ", "depth\u00a0")].join(" "));
  for (const note of node.notes) element(words, "div", "note", note);
}

function isOpen(node) {
  return node.children.length > 0 && (node.isOpen || openLine.includes(node));
}

function drawBox(node) {
  if (!node.box?.isConnected) makeBox(node);
  const [stage, open] = [stageOf(node), isOpen(node)];
  // How a node ends is not known before it does.
  node.look = stage ? `${stage} ${node.window.length ? "" : node.kind}` : `${node.kind} ${node.isBest ? "best" : ""}`;
  node.box.className = `box ${node.look}`;
  node.box.setAttribute("aria-selected", node === chosen);
  if (node.children.length) node.box.setAttribute("aria-expanded", Boolean(open));
  const small = node.box.querySelector(".board");
  if (!open && !node.isBest) small?.remove();
  else if (!small) {
    const made = new Board(node.box, data.board);
    showPosition(made, node);
    node.box.prepend(made.svg);
  }
  shown.push(node);
  return node.box;
}

function drawSiblings(nodes) {
  const column = Object.assign(document.createElement("div"), { className: "children" });
  let boxes = null;
  for (const node of nodes) {
    if (!boxes || isOpen(node)) boxes = element(element(column, "div", "run"), "div", "boxes");
    boxes.append(drawBox(node));
    if (isOpen(node)) boxes.after(drawSiblings(node.children));
  }
  return column;
}

function drawEdges() {
  const origin = view.getBoundingClientRect();
  const frames = new Map(shown.map((node) => [node, node.box.getBoundingClientRect()]));
  const middle = (frame) => (frame.top + frame.bottom) / 2 - origin.top;
  byId("edges").replaceChildren();
  for (const node of shown.slice(1)) {
    const [from, to] = [frames.get(node.parent), frames.get(node)];
    if (Math.max(middle(from), middle(to)) < 0 || Math.min(middle(from), middle(to)) > origin.height) continue;
    const [start, end] = [from.right - origin.left, to.left - origin.left];
    const bend = (start + end) / 2;
    const d = `M${start},${middle(from)}C${bend},${middle(from)} ${bend},${middle(to)} ${end},${middle(to)}`;
    svgElement(byId("edges"), "path", { class: node.look, d });
  }
}

// The line to the chosen node is open for as long as it is chosen, and with `showsChildren` so is the node.
function choose(node, showsChildren = false) {
  [chosen, shown, openLine] = [node, [], lineTo(showsChildren ? node : node.parent)];
  byId("tree").replaceChildren(drawSiblings([root]));
  showPosition(board, node);
  const moves = lineTo(node).slice(1).filter((each) => each.kind !== "untried");
  byId("line").textContent = moves.map((each) => each.text).join(" ");
  describe(node);
  drawEdges();
}

function goTo(node, showsChildren = false) {
  choose(node, showsChildren);
  node.box.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// Runs a change of the layout, and scrolls so that `node` stays where it was.
function keepingStill(node, change) {
  const before = node.box.getBoundingClientRect();
  change();
  const after = node.box.getBoundingClientRect();
  view.scrollBy(after.left - before.left, after.top - before.top);
  drawEdges();
}

function setOpen(node, open) {
  node.isOpen = open;
  keepingStill(node, () => choose(node));
}

function zoom(factor) {
  const style = byId("tree").style;
  keepingStill(chosen, () => (style.zoom = Math.min(Math.max((style.zoom || 1) * factor, 0.2), 2)));
}

function sibling(offset) {
  const siblings = chosen.parent?.children ?? [];
  return siblings[siblings.indexOf(chosen) + offset] ?? chosen;
}

const keys = {
  ArrowUp: () => goTo(sibling(-1)),
  ArrowDown: () => goTo(chosen === root ? (root.children[0] ?? root) : sibling(1)),
  ArrowLeft: () => (isOpen(chosen) ? setOpen(chosen, false) : goTo(chosen.parent ?? root)),
  ArrowRight: () => (isOpen(chosen) ? goTo(chosen.children[0]) : setOpen(chosen, true)),
  f: () => board.flip(),
};
document.onkeydown = (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  const isForSlider = event.target.matches("input") && event.key.startsWith("Arrow");
  if (!action || isForSlider || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};

// A touch scrolls by itself. Capturing the pointer keeps a drag from ending in a click on a box.
let dragged = 0;
view.onpointerdown = () => (dragged = 0);
view.onpointermove = (event) => {
  if (event.buttons !== 1 || event.pointerType !== "mouse") return;
  dragged += Math.hypot(event.movementX, event.movementY);
  if (dragged > 4) view.setPointerCapture(event.pointerId);
  view.scrollBy(-event.movementX, -event.movementY);
};
view.onwheel = (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
};
view.onscroll = window.onresize = drawEdges;
byId("larger").onclick = () => zoom(1.25);
byId("smaller").onclick = () => zoom(1 / 1.25);
byId("flip").onclick = () => board.flip();

document.title = document.querySelector("h1").textContent = data.title;
byId("fen").textContent = data.fen;
byId("units").textContent = data.units;
byId("notation").textContent = data.notation;
choose(root);
root.children.find((node) => node.isBest)?.box.scrollIntoView({ block: "nearest" });
view.scrollLeft = 0;
