
// Steps through a search in the order of its visits: one step into each node, and one back out with its score.
const steps = [];
const slider = byId("step");
// Plain minimax gives every node the whole window, so its α never rises.
let isMinimax = true;

function listSteps(node) {
  node.entered = steps.push(node) - 1;
  isMinimax &&= node.window.every((end) => end.endsWith("∞"));
  node.children.forEach(listSteps);
  const isSearched = node === root || node.window.length;
  node.left = isSearched ? steps.push(node) - 1 : node.entered;
}

function verdict(node) {
  const [alpha, beta] = node.window;
  const score = `${node.text} scores ${node.bound} ${node.score}`;
  if (node.bound === "=") return isMinimax ? `${score}.` : `${score}, inside the window, so α rises to it.`;
  if (node.bound === "≤") return `${score}, no better than α (${alpha}): it fails low.`;
  const isLast = node === node.parent.children.findLast((child) => child.window.length);
  const isCutoff = isLast && node.parent.kind === "cut" && node.parent.bound === "≤";
  return `${score}, which reaches β (${beta}): ${isCutoff ? "a cutoff" : "it fails high"}.`;
}

// A reply that cuts is the last one searched. It is scored, like its window, for its own side.
function whyCut(node) {
  const reply = node.children.findLast((child) => child.window.length);
  if (node.bound !== "≤" || reply?.bound !== "≥" || !node.notes.some((note) => note.startsWith("refuted"))) return "";
  return ` The reply ${reply.text} scores ≥ ${reply.score}, which reaches its β (${reply.window[1]}), so no other reply need be tried.`;
}

function outcome(node) {
  const [alpha, beta] = node.window;
  const notes = node.notes.length ? `: ${node.notes.join("; ")}` : "";
  return `${verdict(node)} It had α ${alpha} and β ${beta}${notes}.${whyCut(node)}`;
}

function story(node, step) {
  if (node === root) return step ? `The search scores ${root.score}. Next steps through it from the start.` : "The search begins.";
  if (node.kind === "untried") return `${node.text}: ${node.detail}.${whyCut(node.parent)}`;
  if (node.kind === "skipped") return `${node.text} is ${node.notes[0]}.`;
  if (step === node.left) return outcome(node);
  const [alpha, beta] = node.window;
  const question = alpha === beta ? " So narrow a window only asks whether the move beats α." : "";
  return `Try ${node.text} (${node.detail}) with α ${alpha} and β ${beta}.${question}`;
}

// One row for each move of the line. An exact score is the new α of the side that made the move.
function showWindows(current, step) {
  byId("windows").replaceChildren();
  for (const node of lineTo(current).filter((each) => each.window.length)) {
    const row = element(byId("windows"), "tr", "");
    const isRaised = step === node.left && node.bound === "=" && !isMinimax;
    element(row, "td", "", node.text);
    element(row, "td", isRaised ? "raised" : "", isRaised ? node.score : node.window[0]);
    element(row, "td", "", node.window[1]);
  }
}

function stepTo(wanted) {
  slider.value = wanted;
  const step = slider.valueAsNumber;
  stageOf = (node) => (step < node.entered ? "future pending" : step < node.left ? "pending" : "");
}

// A node that was picked, and not stepped to, is described as it ended.
function describeStep(node) {
  const isStep = node === steps[slider.value];
  const step = isStep ? slider.valueAsNumber : node.left;
  byId("story").textContent = (isStep ? `${step + 1} of ${steps.length}. ` : "") + story(node, step);
  showWindows(node, step);
}

if (root.kind === "node" && root.children.length) {
  listSteps(root);
  slider.max = steps.length - 1;
  const moves = {
    first: ["Home", () => 0],
    back: ["p", (step) => step - 1],
    next: ["n", (step) => (step + 1) % steps.length],
    over: ["o", (step) => Math.max(steps[step].left, step + 1)],
    last: ["End", () => steps.length - 1],
  };
  const follow = (step) => {
    stepTo(step);
    goTo(steps[slider.value], true);
  };
  for (const [id, [key, after]] of Object.entries(moves)) {
    byId(id).onclick = keys[key] = () => follow(after(slider.valueAsNumber));
  }
  slider.oninput = () => follow(slider.value);
  byId("stepper").hidden = false;
  stepTo(slider.max);
  describe = describeStep;
  describe(root);
}
