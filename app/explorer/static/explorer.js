// The page holds the graph and its history. Each edit sends the graph to the server and shows the one that comes back.

import { children, drawGraph, element, neighbour, pathTo } from "./drawing.js";

const $ = (id) => document.getElementById(id);
const KEPT = "storyplanner-graph";
const past = [];
const future = [];
let view = null;
let packs = [];
let lastBrief = null;
let randomSeed = 0;

async function ask(route, body) {
  const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("The explorer has stopped. Your graph is still here: save it, or run `storyplanner serve` again.");
  });
  const answer = await response.json().catch(() => ({ error: "The explorer met a fault. Its terminal has the details." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function say(text, isError = false) {
  Object.assign($("message"), { textContent: text, className: isError ? "error" : "" });
}

// One request at a time, so that no edit is made to a graph that is about to be replaced.
async function busy(work) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    say(error.message, true);
  } finally {
    document.body.ariaBusy = "false";
  }
}

function commit(next) {
  if (view) past.push(view);
  future.length = 0;
  show(next);
  say(next.notes.join(" "));
}

function travel(from, to) {
  if (!from.length || document.body.ariaBusy === "true") return;
  to.push(view);
  show(from.pop());
  say("");
}

const edit = (action, more = {}, changes = {}) =>
  busy(async () => commit({ ...(await ask("edit", { graph: view.graph, action, node: view.node, end: view.end, ...more })), ...changes }));

// Reading goes on from a step along the path already chosen, else along a finished plot, else by its best steps.
function select(node) {
  let end = [view.end, ...view.plots].find((last) => pathTo(view, last).includes(node)) ?? node;
  for (let next; end !== view.end && !view.plots.includes(end) && (next = children(view, end)).length; ) end = next[0];
  show({ ...view, node, end });
}

function show(next) {
  const within = document.activeElement.closest("#map, #story")?.id;
  view = next;
  $("work").hidden = !($("welcome").hidden = true);
  $("save").disabled = $("export").disabled = false;
  $("undo").disabled = !past.length;
  $("redo").disabled = !future.length;
  $("path").replaceChildren(...pathTo(view, view.end).map(stepItem));
  drawGraph($("canvas"), view, select);
  if (within) $(`${within === "map" ? "node" : "step"}-${view.node}`).focus({ preventScroll: within === "map" });
  try {
    sessionStorage.setItem(KEPT, view.graph);
  } catch {
    sessionStorage.removeItem(KEPT); // too large to keep across a reload
  }
}

function stepItem(id) {
  const node = view.nodes[id];
  const className = node.pinned ? "step pinned" : "step";
  const button = element("button", { id: `step-${id}`, className, ariaExpanded: id === view.node, onclick: () => select(id) }, node.text);
  return element("li", {}, button, ...(id === view.node ? [panel(id)] : []));
}

function panel(id) {
  const node = view.nodes[id];
  const made = $("panel").content.cloneNode(true);
  const part = (selector) => made.querySelector(selector);
  const drop = (selector) => made.querySelectorAll(selector).forEach((found) => found.remove());
  const choice = (other) => element("button", { onclick: () => select(other) }, view.nodes[other].text);
  const onPath = pathTo(view, view.end);

  part("[data-do=finish]").onclick = () => edit("finish");
  part("[data-do=expand]").onclick = () => edit("expand");
  part("[data-do=more]").onclick = () => edit("expand", { node: node.parent }, { node: id });
  Object.assign(part("[data-do=pin]"), { textContent: node.pinned ? "Unpin" : "Pin", onclick: () => edit("pin") });
  part("[data-do=pin]").title = "A pinned step stays in the plot when you finish from an earlier one";
  part(".own").onsubmit = (event) => {
    event.preventDefault();
    edit(event.submitter.value, { text: event.target.querySelector("input").value });
  };
  part(".alternatives").append(...children(view, node.parent).filter((other) => other !== id).map(choice));
  const later = children(view, id).filter((other) => !onPath.includes(other));
  part(".continuations").append(...later.map(choice));
  if (!later.length) drop(".later");

  if (node.parent === null) {
    part("h2.why").textContent = "Understood as";
    part(".support").textContent = view.understood.join(" · ");
    drop(".others, [data-do=pin]");
  } else if (Object.keys(node.scores).length) {
    part(".scores").append(...scoreRows(node.scores));
    explain(id, part(".support"));
  } else {
    drop(".why");
  }
  return made;
}

function scoreRows(scores) {
  const largest = Math.max(1, ...Object.values(scores).map(Math.abs));
  return Object.entries(scores).flatMap(([spec, score]) => {
    const share = Object.keys(scores).find((whole) => spec.startsWith(`${whole}/`));
    const name = (share ? spec.slice(share.length + 1) : spec).split(":")[0];
    const bar = element("dd", { className: score < 0 ? "bar against" : "bar" });
    bar.style.width = `${(100 * Math.abs(score)) / largest}%`;
    return [element("dt", { className: share ? "part" : "", title: spec }, name), bar, element("dd", {}, score.toFixed(2))];
  });
}

async function explain(node, target) {
  const { graph, nodes, end } = view;
  const { support } = await ask("edit", { graph, action: "explain", node, end }).catch(() => ({}));
  if (!support) return;
  const where = support.node ? `step ${nodes[support.node].depth}` : "the seed";
  target.textContent = `Supported most by ${where}: ${support.event}`;
}

function download(text, type, name) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function listScorers(ticked = []) {
  const { scorers } = packs.find((pack) => pack.name === $("pack").value);
  const on = scorers.some((spec) => ticked.includes(spec)) ? ticked : scorers.slice(0, 1);
  const box = (value) => element("input", { type: "checkbox", value, checked: on.includes(value) });
  $("scorers").replaceChildren(...scorers.map((spec) => element("label", { title: spec }, box(spec), ` ${spec.split(":")[0]}`)));
}

async function reopen(graph) {
  commit(await ask("edit", { graph }));
  const { pack, scorers, goal, length, surprise } = view.brief;
  for (const [id, value] of Object.entries({ seed: view.nodes[0].text, goal: goal ?? "", length, surprise })) $(id).value = value;
  if (packs.some(({ name }) => name === pack)) $("pack").value = pack;
  listScorers(scorers);
}

$("brief").onsubmit = (event) => {
  event.preventDefault();
  $("jury").open = false;
  const brief = {
    seed: $("seed").value,
    goal: $("goal").value,
    pack: $("pack").value,
    scorers: [...$("scorers").querySelectorAll(":checked")].map((box) => box.value),
    length: $("length").valueAsNumber,
    surprise: $("surprise").valueAsNumber,
  };
  randomSeed = JSON.stringify(brief) === lastBrief ? randomSeed + 1 : 0; // asking again gives other plots
  lastBrief = JSON.stringify(brief);
  busy(async () => commit(await ask("start", { ...brief, random_seed: randomSeed })));
};
$("seed").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("brief").requestSubmit();
};
$("pack").onchange = () => listScorers();
$("undo").onclick = () => travel(past, future);
$("redo").onclick = () => travel(future, past);
$("save").onclick = () => {
  const graph = JSON.parse(view.graph);
  if (view.end) graph.plots = [...new Set([view.end, ...graph.plots])]; // it reopens on the path that is being read
  download(JSON.stringify(graph), "application/json", "plot-graph.json");
};
$("open").onclick = () => $("file").click();
$("file").onchange = async () => {
  const [file] = $("file").files;
  if (file) await busy(async () => reopen(await file.text()));
  $("file").value = "";
};
$("export").onclick = () =>
  busy(async () => {
    const { text, type, suffix } = await ask("export", { graph: view.graph, format: $("format").value, end: view.end });
    download(text, type, `plots${suffix}`);
  });
$("map").onkeydown = (event) => {
  const next = neighbour(view, event.key);
  if (event.key.startsWith("Arrow")) event.preventDefault();
  if (next !== undefined && next !== null) select(next);
};
document.onkeydown = (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("input, textarea")) return;
  event.preventDefault();
  $(event.shiftKey ? "redo" : "undo").click();
};

busy(async () => {
  const choices = await ask("choices");
  packs = choices.packs;
  $("pack").append(...packs.map(({ name }) => new Option(name)));
  $("format").append(...choices.formats.map((name) => new Option(name)));
  listScorers();
  if (sessionStorage.getItem(KEPT)) await reopen(sessionStorage.getItem(KEPT));
});
