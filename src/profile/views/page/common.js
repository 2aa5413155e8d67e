const { nodes, sheets, notes } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Children that are strings become text, so no name is ever read as markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("chart").namespaceURI, tag), attributes, children);

const UNIT_SYMBOLS = new Map([["sec", "s"], ["byte", "B"], ["byte/s", "B/s"], ["hz", "Hz"]]);

function format(value, unit) {
  if (value === null) return "";
  if (unit === "ns") return format(value * 1e-9, "sec");
  const rounded = Number(value.toPrecision(3));
  if (unit === "%" || unit === "×") return rounded + unit;
  if (unit === "" && Number.isInteger(value) && Math.abs(value) < 1e6) return String(value);
  const [least, most] = unit === "sec" ? [-3, 0] : [0, 5];
  const exact = rounded === 0 ? 0 : Math.floor(Math.log10(Math.abs(rounded)) / 3);
  const power = Math.min(most, Math.max(least, exact));
  const prefix = ["n", "µ", "m", "", "k", "M", "G", "T", "P"][power + 3];
  const number = Number((rounded / 1000 ** power).toPrecision(3));
  return `${number}${unit && " "}${prefix}${UNIT_SYMBOLS.get(unit) ?? unit}`;
}

function pathOf(id) {
  const names = [];
  for (let up = nodes[id].parent; up !== 0; up = nodes[up].parent) names.push(nodes[up].name);
  return names.reverse();
}

// The nearest region above a node, which says more than the API call that launched it.
function regionOf(id) {
  let up = nodes[id].parent;
  while (nodes[up].kind === "api") up = nodes[up].parent;
  return nodes[up].name;
}

function showDetail(id) {
  byId("detail-path").textContent = pathOf(id).join(" / ");
  byId("detail-name").textContent = nodes[id].name || nodes[id].label;
  byId("detail").hidden = false;
}
