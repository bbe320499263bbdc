
// Steps through games. The script before this one defines readPlies, introduceGame, drawCurves, explain, step and pick.
const data = JSON.parse(document.getElementById("data").textContent);
const games = data.games ?? [...document.querySelectorAll("script.game")].map((each) => JSON.parse(each.textContent));
const byId = (id) => document.getElementById(id);
const board = new Board(byId("board"), data.board);
// In the screen's own pixels, so that its text and dots are as large on a phone.
const GRAPH = { left: 30, right: 8, width: 0, middle: 0, reach: 0 };
let game, plies, shown = 0;

const sideOf = (index) => (game.firstPly + index) % 2;
const resultOf = (each) => [each.result, each.ending].filter(Boolean).join(", ");
const moveNumber = (index) => `${Math.floor((game.firstPly + index) / 2) + 1}${sideOf(index) ? "…" : "."}`;
const graphX = (count) => GRAPH.left + (GRAPH.width * count) / Math.max(plies.length, 1);
// Squeezed, so that a pawn can be seen in a game that ends in mate.
const graphY = (centipawns) => GRAPH.middle - (GRAPH.reach * centipawns) / (Math.abs(centipawns) + 300);

function scoreText({ score, mate }) {
  const leader = data.board.sides[score > 0 ? 0 : 1];
  if (mate === null) return `${score > 0 ? "+" : ""}${(score / 100).toFixed(2)}`;
  return mate ? `${leader} mates in ${Math.abs(mate)}` : `Mate: ${leader} has won`;
}

function openGame(index) {
  game = games[index];
  byId("game").value = index;
  plies = readPlies();
  byId("about").textContent = [resultOf(game), game.opening].filter(Boolean).join(" · ");
  byId("moves").replaceChildren(...plies.map(moveButton));
  drawGraph();
  introduceGame();
}

function moveButton(ply, index) {
  const button = document.createElement("button");
  button.textContent = index === 0 || sideOf(index) === 0 ? `${moveNumber(index)} ${ply.text}` : ply.text;
  button.className = ply.kind;
  button.tabIndex = -1;
  button.onclick = () => show(index + 1);
  return button;
}

function drawGraph() {
  const graph = byId("graph");
  const { width, height } = graph.getBoundingClientRect();
  Object.assign(GRAPH, { width: width - GRAPH.left - GRAPH.right, middle: height / 2, reach: height / 2 - 6 });
  graph.replaceChildren();
  for (const pawns of height < 120 ? [-10, -2, 0, 2, 10] : [-10, -3, -1, 0, 1, 3, 10]) {
    const y = graphY(100 * pawns);
    svgElement(graph, "path", { class: pawns ? "rule" : "level", d: `M${GRAPH.left} ${y}h${GRAPH.width}` });
    svgElement(graph, "text", { x: GRAPH.left - 5, y }, pawns > 0 ? `+${pawns}` : pawns);
  }
  drawCurves(graph);
  svgElement(graph, "path", { class: "cursor" });
  drawCursor();
}

function drawCursor() {
  byId("graph").querySelector(".cursor").setAttribute("d", `M${graphX(shown)} 0v${2 * GRAPH.middle}`);
}

function showPosition(fen, move) {
  board.show(fen, move);
  byId("fen").textContent = fen;
}

// Shows the position after this many plies.
function show(count) {
  shown = Math.max(0, Math.min(plies.length, count));
  const ply = plies[shown - 1];
  const moves = byId("moves");
  showPosition(ply?.fen ?? game.fen, ply?.uci);
  explain(ply, shown - 1);
  drawCursor();
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = moves.children[shown - 1];
  button?.setAttribute("aria-current", "step");
  moves.scrollTop = (button?.offsetTop ?? 0) - moves.clientHeight / 2;
}

// A finger trembles, so a drag begins only some way from where it came down.
let pressedAt = 0;
function followPointer(event) {
  const isPress = event.type === "pointerdown";
  if (!isPress && (!event.buttons || Math.abs(event.clientX - pressedAt) < 8)) return;
  pressedAt = isPress ? event.clientX : Infinity;
  const { left, top } = byId("graph").getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top];
  if (!(isPress && pick(x, y))) show(Math.round(((x - GRAPH.left) / GRAPH.width) * plies.length));
}

function followKey(event) {
  const button = { Home: "start", ArrowLeft: "back", ArrowRight: "forward", End: "end", f: "flip", F: "flip", Escape: "leave" }[event.key];
  const { top, bottom } = byId("board").getBoundingClientRect();
  if (!byId(button) || event.ctrlKey || event.altKey || event.metaKey || bottom < 0 || top > innerHeight) return;
  event.preventDefault();
  byId(button).click();
}

for (const [index, each] of games.entries()) {
  byId("game").add(new Option(`${each.number}. ${each.players.join(" – ")}: ${resultOf(each)}`, index));
}
byId("game").onchange = (event) => {
  openGame(event.target.value);
  history.replaceState({ game: event.target.value }, "");
};
byId("start").onclick = () => show(0);
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("end").onclick = () => show(plies.length);
byId("flip").onclick = () => board.flip();
byId("graph").onpointerdown = byId("graph").onpointermove = followPointer;
document.addEventListener("keydown", followKey);
openGame(games[history.state?.game] ? history.state.game : 0);
new ResizeObserver(drawGraph).observe(byId("graph").parentElement);
