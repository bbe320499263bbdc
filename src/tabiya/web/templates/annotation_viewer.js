
// What viewer.js shows of an annotated game: one curve with the marked moves on it, and why each is marked.

const SNAP_PIXELS = 22;
// While the board is off the game's own position: a line from before the marked move, and how many of its plies are made.
let detour = null;

function addElement(parent, name, className, text) {
  return parent.appendChild(Object.assign(document.createElement(name), { className, textContent: text }));
}

function fillTable(body, rows) {
  body.replaceChildren();
  for (const cells of rows) {
    const row = body.insertRow();
    for (const [column, text] of cells.entries()) addElement(row, column ? "td" : "th", "", text);
  }
}

function readPlies() {
  return game.plies;
}

function introduceGame() {
  fillTable(byId("totals").tBodies[0], game.totals.map((cells, side) => [game.players[side], ...cells]));
  fillTable(byId("tags"), game.tags);
  show(0);
}

function drawCurves(graph) {
  const points = plies.flatMap((ply, index) => ("score" in ply ? [{ x: graphX(index + 1), y: graphY(ply.score), ply }] : []));
  if (!points.length) return;
  const d = `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`;
  svgElement(graph, "path", { class: "area", d: `${d}V${GRAPH.middle}H${points[0].x}z` });
  svgElement(graph, "path", { class: "curve", d });
  for (const { x, y, ply } of points.filter((point) => point.ply.remark)) {
    svgElement(graph, "circle", { class: ply.kind, cx: x, cy: y, r: 4.5 });
  }
}

// A press near a mistake's dot chooses that mistake.
function pick(x, y) {
  const distances = plies.map((ply, index) => (ply.remark ? Math.hypot(graphX(index + 1) - x, graphY(ply.score) - y) : Infinity));
  const nearest = Math.min(...distances);
  if (nearest <= SNAP_PIXELS) showMistake(distances.indexOf(nearest));
  return nearest <= SNAP_PIXELS;
}

function showMistake(index) {
  show(index + 1);
  followLine(null, 0);
}

function pointAtChoice(ply) {
  board.point(ply.better[0].uci);
  board.point(ply.uci, "played");
}

// The game's own place stays where it is. With no ply made, the board shows the choice that the player had.
function followLine(line, count) {
  detour = { line, count };
  const [panel, made] = [byId("ply"), line?.steps[count - 1]];
  const position = made ?? plies[shown - 2] ?? game;
  showPosition(position.fen, position.uci);
  if (!made) pointAtChoice(plies[shown - 1]);
  panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
  line?.buttons[count - 1]?.setAttribute("aria-current", "step");
  byId("leave").textContent = made ? "Back to the game" : "Make the move";
  line?.element.scrollIntoView({ block: "nearest" });
}

function step(way) {
  if (!detour) return show(shown + way);
  const count = detour.count + way;
  if (count < 0) show(shown - 1);
  else if (!detour.line) show(shown);
  else followLine(detour.line, Math.min(count, detour.line.steps.length));
}

function addLine(panel, label, steps) {
  const element = addElement(panel, "p", "line", `${label}: `);
  const line = { element, steps, buttons: steps.map((each) => addElement(element, "button", "", each.text)) };
  for (const [index, button] of line.buttons.entries()) button.onclick = () => followLine(line, index + 1);
}

function explain(ply, index) {
  const [panel, { note, drawing }] = [byId("ply"), ply ?? game];
  detour = null;
  panel.replaceChildren();
  const score = ply && ("score" in ply ? scoreText(ply) : "not judged");
  const heading = addElement(panel, "p", ply?.kind ?? "", ply ? `${moveNumber(index)} ${ply.text} · ${score}` : "The start");
  if (ply?.remark) {
    const button = Object.assign(addElement(heading, "button", "", "Before the move"), { id: "leave" });
    button.onclick = () => (detour ? show(shown) : followLine(null, 0));
    addElement(panel, "p", "remark", ply.remark);
    addLine(panel, "Better", ply.better);
    addLine(panel, "After the move", ply.expected);
  }
  if (plies[index + 1]?.remark) pointAtChoice(plies[index + 1]);
  if (note) addElement(panel, "p", "note", note);
  for (const shape of drawing) board.point(shape.slice(1), shape[0]);
  const earlier = plies.findLastIndex((each, at) => each.remark && at < index);
  const later = plies.findIndex((each, at) => each.remark && at > index);
  for (const [id, at] of Object.entries({ earlier, later })) {
    Object.assign(byId(id), { disabled: at < 0, onclick: () => showMistake(at) });
  }
}
