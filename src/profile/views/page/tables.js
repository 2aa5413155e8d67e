// The tree, the table and the controls.
const ROWS_AT_ONCE = 1000;

const state = {
  sheet: sheets[0],
  added: new Set(),
  collapsed: new Set(),
  sort: { key: null, descending: true },
  limits: { tree: ROWS_AT_ONCE, table: ROWS_AT_ONCE },
};

const shownColumns = () =>
  state.sheet.columns.filter((column) => column.leading || state.added.has(column.name));

// The nodes whose names have the text, and those below them.
function foundRows() {
  const text = byId("find").value.toLowerCase();
  const found = new Set();
  for (const id of state.sheet.rows) {
    const { name, label, parent } = nodes[id];
    if (found.has(parent) || `${name} ${label}`.toLowerCase().includes(text)) found.add(id);
  }
  return [...found];
}

function figureCell(column, id, greatest) {
  const value = column.values[id];
  const cell = html("td", { title: value ?? "" }, format(value, column.unit));
  if (value === null || !column.time) return cell;
  if (column.unit === "×") {
    cell.className = value > 1.05 ? "worse" : value < 0.95 ? "better" : "";
  } else if (greatest > 0) {
    cell.className = "bar";
    cell.style.setProperty("--share", `${(100 * value) / greatest}%`);
  }
  return cell;
}

function remarkCells(id) {
  const remark = state.sheet.remarks[id];
  const verdict = { slower: "worse", faster: "better" }[remark] ?? "";
  return remark === undefined ? [] : [html("td", { class: `text ${verdict}` }, remark)];
}

function nameButton(id, inexact) {
  const { kind, label } = nodes[id];
  const attributes = { type: "button", class: kind, onclick: () => showDetail(id) };
  if (inexact.has(id)) attributes.title = "Its launches were matched inexactly";
  return html("button", attributes, inexact.has(id) ? `≈ ${label}` : label);
}

function fillTable(name, headings, ids, textCells) {
  const columns = shownColumns();
  const greatest = columns.map(({ values }) => ids.reduce((most, id) => Math.max(most, values[id]), 0));
  const inexact = new Set(state.sheet.inexact);
  const rows = ids.slice(0, state.limits[name]).map((id) =>
    html("tr", { "data-node": id }, textCells(id, nameButton(id, inexact)),
      columns.map((column, i) => figureCell(column, id, greatest[i])), remarkCells(id)));
  if (state.sheet.remarks.length > 0) headings.push(html("th", { class: "text" }, state.sheet.remarksTitle));
  if (ids.length > rows.length) {
    const onclick = () => {
      state.limits[name] *= 4;
      draw();
    };
    const more = html("button", { type: "button", class: "more", onclick }, `Show more of ${ids.length} rows`);
    rows.push(html("tr", {}, html("td", { class: "text" }, more)));
  }
  byId(name).replaceChildren(html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
}

function drawTree() {
  const wanted = new Set(foundRows());
  for (const id of state.sheet.rows.toReversed()) {
    if (wanted.has(id)) wanted.add(nodes[id].parent);
  }
  const parents = new Set([...wanted].map((id) => nodes[id].parent));
  const visible = new Set();
  for (const id of state.sheet.rows) {
    const { parent } = nodes[id];
    if (wanted.has(id) && (id === 0 || (visible.has(parent) && !state.collapsed.has(parent)))) visible.add(id);
  }
  const twisty = (id) => {
    if (!parents.has(id)) return html("span", { class: "twisty" });
    const onclick = () => {
      if (!state.collapsed.delete(id)) state.collapsed.add(id);
      drawTree();
      document.querySelector(`#tree [data-node="${id}"] .twisty`).focus();
    };
    return html("button", {
      type: "button", class: "twisty", onclick,
      "aria-label": "Expand or collapse", "aria-expanded": !state.collapsed.has(id),
    });
  };
  const headings = [
    html("th", { class: "text" }, "Name"),
    ...shownColumns().map((column) => html("th", { title: column.name }, column.title)),
  ];
  fillTable("tree", headings, [...visible], (id, name) =>
    [html("td", { class: "text", style: `padding-left: ${10 + 16 * nodes[id].depth}px` }, twisty(id), name)]);
}

function drawTable() {
  const columns = shownColumns();
  const onlyKernels = byId("kernels").checked;
  const ids = foundRows().filter((id) => id !== 0 && (!onlyKernels || nodes[id].kind === "kernel"));
  const { descending } = state.sort;
  const key = state.sort.key ?? columns.findIndex(({ values }) => ids.some((id) => values[id] !== null));
  const valueOf = (id) =>
    key === "name" ? nodes[id].label : key === "region" ? regionOf(id) : columns[key]?.values[id] ?? null;
  // Rows without a value come last in either direction.
  const order = (a, b) => {
    const [left, right] = [valueOf(a), valueOf(b)];
    if (left === null || right === null) return (left === null) - (right === null);
    return (descending ? -1 : 1) * (typeof left === "string" ? left.localeCompare(right) : left - right);
  };
  const heading = (own, text, attributes) => {
    const onclick = () => {
      state.sort = { key: own, descending: own === key ? !descending : typeof own === "number" };
      drawTable();
      document.querySelector("#table [aria-sort] button").focus();
    };
    if (own === key) attributes["aria-sort"] = descending ? "descending" : "ascending";
    return html("th", attributes, html("button", { type: "button", onclick }, text));
  };
  const headings = [
    heading("name", "Name", { class: "text" }),
    heading("region", "Region", { class: "text" }),
    ...columns.map((column, i) => heading(i, column.title, { title: column.name })),
  ];
  fillTable("table", headings, ids.sort(order), (id, name) => [
    html("td", { class: "text" }, name),
    html("td", { class: "text path", title: pathOf(id).join(" / ") }, regionOf(id)),
  ]);
}

function draw() {
  byId("title").textContent = document.title = state.sheet.title;
  byId("conclusion").textContent = state.sheet.conclusion;
  const shown = new Set(shownColumns());
  const others = state.sheet.columns.filter((column) => !shown.has(column));
  byId("metric").replaceChildren(html("option", { value: "" }, `${others.length} more`),
    ...others.map((column) => html("option", { value: column.name }, column.name)));
  drawChart(state.sheet, foundRows());
  drawTrends(state.sheet, foundRows());
  drawTree();
  drawTable();
}

function start() {
  const act = (id, event, change) => byId(id).addEventListener(event, () => {
    change?.();
    draw();
  });
  fill(byId("sheet"), {}, sheets.map((sheet) => html("option", {}, sheet.title)));
  byId("sheet-choice").hidden = sheets.length < 2;
  byId("kernels").checked = state.sheet.rows.some((id) => nodes[id].kind === "kernel");
  byId("kernels-choice").hidden = !byId("kernels").checked;
  act("sheet", "change", () => (state.sheet = sheets[byId("sheet").selectedIndex]));
  act("metric", "change", () => state.added.add(byId("metric").value));
  act("find", "input", () => state.collapsed.clear());
  act("kernels", "change");
  act("expand", "click", () => state.collapsed.clear());
  act("collapse", "click", () => (state.collapsed = new Set(state.sheet.rows.slice(1))));
  byId("close").onclick = () => (byId("detail").hidden = true);
  draw();
}

byId("notes").hidden = notes.length === 0;
byId("notes").firstChild.textContent = notes[0] ?? "";
fill(byId("notes").lastChild, {}, notes.slice(1).map((note) => html("li", {}, note)));
if (sheets.length > 0) start();
