// Draws the graph where the server's layout puts it. A writer's words only ever go in as text nodes.

const BOX = { width: 104, height: 52, column: 112, row: 74, margin: 16 };
const SVG = "http://www.w3.org/2000/svg";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function pathTo(view, node) {
  const path = [];
  for (let at = node; at !== null; at = view.nodes[at].parent) path.unshift(at);
  return path;
}

export function children(view, parent) {
  return [...view.nodes.keys()].filter((id) => view.nodes[id].parent === parent);
}

export function drawGraph(canvas, view, select) {
  const chosen = new Set(pathTo(view, view.end));
  const plotted = new Set(view.plots.flatMap((end) => pathTo(view, end)));
  const marks = (id) => [plotted.has(id) && "plot", chosen.has(id) && "chosen"].filter(Boolean);
  const x = (node) => BOX.margin + node.column * BOX.column;
  const y = (node) => BOX.margin + node.depth * BOX.row;
  const edges = document.createElementNS(SVG, "svg");
  edges.setAttribute("aria-hidden", "true");
  const buttons = view.nodes.map((node, id) => {
    if (node.parent !== null) {
      const parent = view.nodes[node.parent];
      const [from, to, top] = [x(parent) + BOX.width / 2, x(node) + BOX.width / 2, y(parent) + BOX.height];
      const middle = (top + y(node)) / 2;
      const edge = document.createElementNS(SVG, "path");
      edge.setAttribute("d", `M${from} ${top}C${from} ${middle} ${to} ${middle} ${to} ${y(node)}`);
      edge.classList.add(...marks(id));
      edges[chosen.has(id) ? "append" : "prepend"](edge);
    }
    const button = element("button", { className: "node", title: node.text, onclick: () => select(id) }, node.text);
    button.classList.add(...marks(id), ...["pinned", "typed"].filter((mark) => node[mark]));
    Object.assign(button, { id: `node-${id}`, tabIndex: id === view.node ? 0 : -1, ariaCurrent: id === view.node });
    const place = { left: x(node), top: y(node), width: BOX.width, height: BOX.height };
    for (const [name, value] of Object.entries(place)) button.style[name] = `${value}px`;
    return button;
  });
  canvas.style.width = `${Math.max(...view.nodes.map(x)) + BOX.width + BOX.margin}px`;
  canvas.style.height = `${Math.max(...view.nodes.map(y)) + BOX.height + BOX.margin}px`;
  canvas.replaceChildren(edges, ...buttons);
  const map = canvas.parentElement;
  const current = view.nodes[view.node];
  const within = (scroll, at, size, room) => Math.min(Math.max(scroll, at + size + 60 - room), at - 60);
  map.scrollTo(
    within(map.scrollLeft, x(current), BOX.width, map.clientWidth),
    within(map.scrollTop, y(current), BOX.height, map.clientHeight),
  );
}

export function neighbour(view, key) {
  const here = view.nodes[view.node];
  const row = [...view.nodes.keys()]
    .filter((id) => view.nodes[id].depth === here.depth)
    .sort((a, b) => view.nodes[a].column - view.nodes[b].column);
  return {
    ArrowUp: here.parent,
    ArrowDown: pathTo(view, view.end)[here.depth + 1] ?? children(view, view.node)[0],
    ArrowLeft: row[row.indexOf(view.node) - 1],
    ArrowRight: row[row.indexOf(view.node) + 1],
  }[key];
}
