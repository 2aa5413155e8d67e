// A roofline where operations were counted, else bars of bandwidth, else bars of the first column.
const CHART_WIDTH = 1000;
const MOST_BARS = 16;

const columnNamed = (sheet, name) =>
  sheet.columns.find((column) => column.name.replace(/( \(inc\))?(: mean)?$/, "") === name);

function shortened(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  return [...letters.slice(0, length / 2), "…", ...letters.slice(1 - length / 2)].join("");
}

function markAttributes(id) {
  return { class: "mark", onclick: () => showDetail(id) };
}

function placeOf(id) {
  const region = regionOf(id);
  return region ? `${region} / ${nodes[id].label}` : nodes[id].label;
}

function logAxis(values, from, to) {
  const low = Math.floor(Math.log10(values.reduce((a, b) => Math.min(a, b)) / 1.3));
  const high = Math.ceil(Math.log10(values.reduce((a, b) => Math.max(a, b)) * 1.3));
  const ticks = Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`));
  return { ticks, at: (value) => from + ((Math.log10(value) - low) / (high - low)) * (to - from) };
}

const verticalTick = (x, top, bottom, text) => [
  svg("line", { class: "grid", x1: x, x2: x, y1: top, y2: bottom }),
  svg("text", { class: "tick", x, y: bottom + 16, "text-anchor": "middle" }, text),
];
const horizontalTick = (y, left, right, text) => [
  svg("line", { class: "grid", x1: left, x2: right, y1: y, y2: y }),
  svg("text", { class: "tick", x: left - 6, y: y + 4, "text-anchor": "end" }, text),
];

function drawRoofline(sheet, points) {
  const [left, right, top, bottom] = [100, CHART_WIDTH - 30, 20, 360];
  const { peakBandwidth, peakFlopRate } = sheet;
  const ridge = peakBandwidth && peakFlopRate ? [peakFlopRate / peakBandwidth] : [];
  const x = logAxis([...points.map((point) => point.intensity), ...ridge], left, right);
  const roofAt = (intensity) =>
    Math.min(peakFlopRate ?? Infinity, peakBandwidth ? intensity * peakBandwidth : Infinity);
  const roof = [x.ticks[0], ...ridge, x.ticks.at(-1)].filter((each) => roofAt(each) < Infinity);
  const y = logAxis([...points.map((point) => point.rate), ...roof.map(roofAt)], bottom, top);

  const parts = [
    ...x.ticks.flatMap((tick) => verticalTick(x.at(tick), top, bottom, `${tick}`)),
    ...y.ticks.flatMap((tick) => horizontalTick(y.at(tick), left, right, format(tick, "flop/s"))),
  ];
  parts.push(svg("text", { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" },
    "Floating-point operations per byte of DRAM traffic"));
  parts.push(svg("polyline", { class: "roof", points: roof.map((each) => `${x.at(each)},${y.at(roofAt(each))}`).join(" ") }));

  // The longest kernels get their names first, and a name that would cover another is left out.
  const labels = [];
  for (const { id, intensity, rate, share } of points) {
    const [cx, cy, r] = [x.at(intensity), y.at(rate), 4 + 8 * Math.sqrt(share)];
    const tip = `${placeOf(id)}\n${format(rate, "flop/s")} at ${format(rate / intensity, "byte/s")}`;
    parts.push(svg("circle", { ...markAttributes(id), cx, cy, r }, svg("title", {}, tip)));
    if (labels.length === 8 || labels.some((at) => Math.abs(at.cx - cx) < 280 && Math.abs(at.cy - cy) < 14)) continue;
    labels.push({ cx, cy });
    const label = shortened(nodes[id].label, 40);
    const side = cx + r + 7 * label.length > CHART_WIDTH ? -1 : 1;
    parts.push(svg("text", { x: cx + side * (r + 4), y: cy + 4, "text-anchor": side < 0 ? "end" : "start" }, label));
  }
  const peaks = [
    peakBandwidth && `${format(peakBandwidth, "byte/s")} of bandwidth`,
    peakFlopRate && `${format(peakFlopRate, "flop/s")} in single precision`,
  ].filter(Boolean);
  const caption = "A kernel's size is its duration." + (peaks.length ? ` The roof is ${peaks.join(" and ")}.` : "");
  return { title: "Roofline", caption, parts, height: bottom + 46 };
}

function drawBars(ids, column, peak) {
  const [left, right, top, step] = [440, CHART_WIDTH - 130, 22, 22];
  const greatest = Math.max(peak ?? 0, ...ids.map((id) => column.values[id]));
  const width = (value) => (value / greatest) * (right - left);
  const height = top + ids.length * step + 4;
  const parts = [];
  if (peak) {
    const at = left + width(peak);
    parts.push(svg("line", { class: "roof", x1: at, x2: at, y1: top - 4, y2: height }));
    parts.push(svg("text", { x: at, y: top - 9, "text-anchor": "middle" }, `peak ${format(peak, column.unit)}`));
  }
  ids.forEach((id, row) => {
    const [value, y] = [column.values[id], top + row * step];
    const figure = format(value, column.unit) + (peak ? `, ${format((100 * value) / peak, "%")}` : "");
    parts.push(
      svg("text", { x: left - 8, y: y + 13, "text-anchor": "end" }, shortened(placeOf(id), 62)),
      svg("rect", { ...markAttributes(id), x: left, y, width: Math.max(1, width(value)), height: step - 5 },
        svg("title", {}, placeOf(id))),
      svg("text", { x: left + width(value) + 6, y: y + 13 }, figure));
  });
  return { parts, height };
}

function chooseChart(sheet, rows) {
  const [first] = sheet.columns;
  if (!first || sheet.parameter) return null;
  const duration = columnNamed(sheet, "gpu__time_duration.sum");
  const bandwidth = columnNamed(sheet, "harrow.bandwidth");
  const flopRate = columnNamed(sheet, "harrow.flop_rate");
  const longestFirst = (ids, { values }) => ids.toSorted((a, b) => values[b] - values[a]);

  const moving = rows.filter((id) => bandwidth?.values[id] > 0);
  const kernels = longestFirst(moving.filter((id) => nodes[id].kind === "kernel"), duration ?? first);
  const computing = kernels.filter((id) => flopRate?.values[id] > 0);
  if (computing.length > 0) {
    return drawRoofline(sheet, computing.map((id) => ({
      id,
      intensity: flopRate.values[id] / bandwidth.values[id],
      rate: flopRate.values[id],
      share: duration ? duration.values[id] / duration.values[computing[0]] || 0 : 0,
    })));
  }
  if (moving.length > 0) {
    const ids = (kernels.length > 0 ? kernels : longestFirst(moving, first)).slice(0, MOST_BARS);
    const caption = `The ${kernels.length > 0 ? "kernels" : "stages"} that took longest come first.`;
    return { title: "Bandwidth", caption, ...drawBars(ids, bandwidth, sheet.peakBandwidth) };
  }
  const parents = new Set(sheet.rows.map((id) => nodes[id].parent));
  const leaves = rows.filter((id) => !parents.has(id) && first.values[id] > 0);
  if (leaves.length === 0) return null;
  const caption = "The leaves of the tree with the greatest values.";
  return { title: first.title, caption, ...drawBars(longestFirst(leaves, first).slice(0, MOST_BARS), first, null) };
}

function drawChart(sheet, rows) {
  const chart = chooseChart(sheet, rows);
  byId("chart-section").hidden = !chart;
  if (!chart) return;
  byId("chart-title").textContent = chart.title;
  byId("chart-caption").textContent = chart.caption;
  byId("chart").setAttribute("viewBox", `0 0 ${CHART_WIDTH} ${chart.height}`);
  byId("chart").replaceChildren(svg("g", {}, chart.parts));
}
