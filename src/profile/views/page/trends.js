// The charts of several runs or iterations: spread, heat map, scaling models and time series.
const ROW_STEP = 22;
const NAME_WIDTH = 300;

function quantile(sorted, share) {
  const place = share * (sorted.length - 1);
  const below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}

const sortedValues = (trace) => trace.points.map(([, value]) => value).sort((a, b) => a - b);
const signedPercent = (ratio) => `${ratio <= 1 ? "" : "+"}${format(100 * (ratio - 1), "%")}`;

function linearAxis(low, high, from, to) {
  const span = high - low || Math.abs(high) || 1;
  const unit = 10 ** Math.floor(Math.log10(span / 5));
  const step = unit * [1, 2, 5, 10].find((times) => span / (unit * times) <= 7);
  const first = Math.floor(low / step);
  const count = Math.max(1, Math.ceil(high / step) - first);
  const ticks = Array.from({ length: count + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  return { ticks, at: (value) => from + ((value / step - first) / count) * (to - from) };
}

function rowName(id, y) {
  return svg("text", { x: NAME_WIDTH - 8, y: y + 14, "text-anchor": "end" }, shortened(placeOf(id), 42));
}

// Nodes differ by orders of magnitude, so each is drawn against its own median.
function drawSpread(sheet, traces) {
  const rows = traces.map((trace) => {
    const values = sortedValues(trace);
    const median = quantile(values, 0.5);
    return { ...trace, median, ratios: values.map((value) => value / median) };
  });
  const bottom = rows.length * ROW_STEP;
  const x = linearAxis(Math.min(...rows.map((row) => row.ratios[0])),
    Math.max(...rows.map((row) => row.ratios.at(-1))), NAME_WIDTH + 20, CHART_WIDTH - 110);
  const parts = x.ticks.flatMap((tick) => verticalTick(x.at(tick), 0, bottom, signedPercent(tick)));
  const { unit, metric } = sheet.columns[0];
  rows.forEach(({ id, points, median, ratios }, row) => {
    const y = row * ROW_STEP;
    const [low, high] = [0.25, 0.75].map((share) => x.at(quantile(ratios, share)));
    parts.push(rowName(id, y), svg("rect", { class: "box", x: low, y: y + 3, width: Math.max(1, high - low), height: 16 }),
      svg("text", { x: CHART_WIDTH, y: y + 14, "text-anchor": "end" }, format(median, unit)));
    for (const [run, value] of points) {
      parts.push(svg("circle", { ...markAttributes(id), cx: x.at(value / median), cy: y + 11, r: 3 },
        svg("title", {}, `${sheet.runNames[run]}: ${format(value, unit)}`)));
    }
  });
  const caption = `${metric} of each run against the node's median, which is on the right. A box holds the middle half.`;
  return { title: "Spread over runs", caption, parts, height: bottom + 24 };
}

function drawHeatMap(sheet, traces) {
  const FULL_COLOUR = 1.5;
  const width = (CHART_WIDTH - NAME_WIDTH) / sheet.runNames.length;
  const { unit, metric } = sheet.columns[0];
  const parts = traces.flatMap((trace, row) => {
    const median = quantile(sortedValues(trace), 0.5);
    const y = row * ROW_STEP;
    return [rowName(trace.id, y), ...trace.points.map(([run, value]) => svg("rect", {
      class: value > median ? "above" : "below", x: NAME_WIDTH + run * width, y, width, height: ROW_STEP - 1,
      "fill-opacity": value > 0 ? Math.min(1, Math.abs(Math.log(value / median)) / Math.log(FULL_COLOUR)) : 1,
    }, svg("title", {}, `${sheet.runNames[run]}: ${format(value, unit)}, ${signedPercent(value / median)}`)))];
  });
  const bottom = traces.length * ROW_STEP;
  parts.push(svg("text", { class: "tick", x: NAME_WIDTH, y: bottom + 16 }, shortened(sheet.runNames[0], 48)),
    svg("text", { class: "tick", x: CHART_WIDTH, y: bottom + 16, "text-anchor": "end" }, shortened(sheet.runNames.at(-1), 48)));
  const caption = `${metric}, with a column for each run. Red is above the node's median and blue below, in full at ${FULL_COLOUR} times.`;
  return { title: "Nodes by run", caption, parts, height: bottom + 24 };
}

// Lines with a legend on the right, and perhaps the points that they were fitted to.
function drawLines(sheet, lines, dots, makeAxis, xTitle) {
  const [left, right, top, bottom] = [80, CHART_WIDTH - 290, 12, 320];
  const all = [...lines, ...dots].flatMap((trace) => trace.points);
  const x = makeAxis(all.map((point) => point[0]), left, right);
  const y = makeAxis(all.map((point) => point[1]), bottom, top, true);
  const { unit } = sheet.columns[0];
  const parts = [
    ...x.ticks.flatMap((tick) => verticalTick(x.at(tick), top, bottom, format(tick, ""))),
    ...y.ticks.flatMap((tick) => horizontalTick(y.at(tick), left, right, format(tick, unit))),
    svg("text", { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" }, xTitle),
  ];
  lines.forEach(({ id, points }, i) => {
    const style = `color: var(--series-${i})`;
    const path = points.map(([at, value]) => `${x.at(at)},${y.at(value)}`).join(" ");
    parts.push(svg("g", { class: "series", style, onclick: () => showDetail(id) },
      svg("polyline", { points: path }, svg("title", {}, placeOf(id))),
      (dots[i]?.points ?? (points.length < 50 ? points : [])).map(([at, value]) =>
        svg("circle", { cx: x.at(at), cy: y.at(value), r: 3 }, svg("title", {}, `${at}: ${format(value, unit)}`))),
      svg("text", { x: right + 20, y: top + 12 + 40 * i }, shortened(placeOf(id), 40)),
      svg("text", { class: "tick", x: right + 20, y: top + 27 + 40 * i }, dots[i] ? sheet.remarks[id] : "")));
  });
  return { parts, height: bottom + 46 };
}

function drawModels(sheet, curves, measured) {
  const positive = (traces) => traces.map(({ id, points }) => ({ id, points: points.filter(([, value]) => value > 0) }));
  const caption = `${sheet.columns[0].metric} of the nodes that will dominate. Points were measured.`;
  return { title: "Scaling models", caption, ...drawLines(sheet, positive(curves), positive(measured), logAxis, `p = ${sheet.parameter}`) };
}

function drawTimeSeries(sheet, traces) {
  const axis = (values, from, to, hasZero) => linearAxis(
    values.reduce((a, b) => Math.min(a, b), hasZero ? 0 : Infinity), values.reduce((a, b) => Math.max(a, b)), from, to);
  const caption = `${sheet.columns[0].metric} in each iteration, or in the block that starts with it.`;
  return { title: "Time series", caption, ...drawLines(sheet, traces, [], axis, "Iteration") };
}

function drawTrends(sheet, rows) {
  const wanted = new Set(rows);
  const [byRun, byIteration, bySize, curves] = [sheet.byRun, sheet.byIteration, sheet.bySize, sheet.curves]
    .map((traces) => traces.filter(({ id }) => wanted.has(id)));
  const charts = {
    models: curves.length > 0 && drawModels(sheet, curves, bySize),
    "time-series": byIteration.length > 0 && drawTimeSeries(sheet, byIteration),
    spread: byRun.length > 0 && drawSpread(sheet, byRun),
    "heat-map": byRun.length > 0 && drawHeatMap(sheet, byRun),
  };
  byId("trends").replaceChildren(...Object.entries(charts).filter(([, chart]) => chart).map(([id, chart]) =>
    html("section", { id }, html("h2", {}, chart.title), html("p", { class: "caption" }, chart.caption),
      svg("svg", { class: "chart", role: "img", "aria-label": chart.title, viewBox: `0 0 ${CHART_WIDTH} ${chart.height}` }, chart.parts))));
}
