// Drawing an answer's chart, with Chart.js. The table beside it has the same numbers, as text.
import { chartOf, rolesOf } from "./chart_choice.js";
import { attempt } from "./client.js";
import { button, clipped, el, fill, quiet } from "./dom.js";

const MARKS = ["circle", "rect", "triangle", "rectRot"]; // So that colour is not all that tells lines apart.
const [MOST_LOADED, MOST_MARKED] = [50000, 60];
const dark = matchMedia("(prefers-color-scheme: dark)");
const style = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

// Each bar's number, at its end.
const barNumbers = (write) => ({
  id: "numbers",
  afterDatasetsDraw(chart) {
    Object.assign(chart.ctx, { font: `12px ${style("font-family")}`, fillStyle: style("--ink"), textBaseline: "middle", textAlign: "left" });
    for (const { index, data } of chart.getSortedVisibleDatasetMetas())
      data.forEach((bar, i) => {
        const value = chart.data.datasets[index].data[i];
        if (value !== null) chart.ctx.fillText(write(value), Math.max(bar.x, bar.base) + 5, bar.y);
      });
  },
});

function dataset({ name, values }, index, isLine) {
  const colour = () => style(`--series-${index + 1}`);
  return {
    label: name,
    data: values,
    borderColor: colour,
    backgroundColor: colour,
    ...(isLine
      ? {
          borderWidth: 2,
          pointStyle: MARKS[index % MARKS.length],
          pointRadius: values.filter((value) => value !== null).length <= MOST_MARKED ? 3 : 0,
          spanGaps: true,
          segment: { borderDash: ({ p0, p1 }) => (p0.skip || p1.skip ? [3, 4] : undefined) },
        }
      : { borderRadius: 3, maxBarThickness: 48 }),
  };
}

function settings({ kind, labels, series, write }) {
  const [isLine, isBars] = [kind === "line", kind === "bars"];
  const ink = () => style("--quiet");
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
  const keys = {
    grid: { display: false, drawBorder: false },
    ticks: {
      color: isBars ? () => style("--ink") : ink, maxRotation: 0, autoSkip: !isBars, autoSkipPadding: 16,
      callback(place) {
        return clipped(labels[place], Math.max(12, Math.floor(Math.min(this.chart.width / 16, 40))));
      },
    },
  };
  const amounts = {
    display: !isBars, // Bars have their numbers beside them.
    beginAtZero: true,
    grid: { color: () => style("--line"), drawBorder: false, drawTicks: false },
    ticks: { color: ink, maxTicksLimit: 7, padding: 6, maxRotation: 0, callback: (value) => compact.format(value) },
  };
  const widest = Math.max(...series.flatMap((it) => (isBars ? it.values.map((value) => write(value).length) : 1)));
  return {
    type: isLine ? "line" : "bar",
    data: { labels, datasets: series.map((it, index) => dataset(it, index, isLine)) },
    plugins: isBars ? [barNumbers(write)] : [],
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: isBars ? "y" : "x",
      interaction: { mode: "index", axis: isBars ? "y" : "x", intersect: false },
      layout: { padding: { right: 8 * widest } },
      scales: isBars ? { x: amounts, y: keys } : { x: keys, y: amounts },
      plugins: {
        legend: { display: series.length > 1, align: "end", labels: { color: style("--ink"), usePointStyle: true, boxHeight: 7 } },
        tooltip: { callbacks: { label: (it) => `${it.dataset.label}: ${write(it.raw)}` } },
      },
    },
  };
}

// Chart.js keeps each chart until it is told otherwise.
function dropOldCharts() {
  for (const chart of Object.values(window.Chart.instances)) if (!chart.canvas.isConnected) chart.destroy();
}

dark.addEventListener("change", () => {
  for (const chart of Object.values(window.Chart?.instances ?? {})) {
    chart.options.plugins.legend.labels.color = style("--ink");
    chart.update();
  }
});

// Null if no chart suits the result.
export function chartFigure(result, plan) {
  const roles = rolesOf(result, plan);
  if (!roles) return null;
  const [frame, caption, note, fault] = [el("div", { class: "frame" }), el("figcaption"), quiet(), el("div")];
  const draw = (measure) => attempt(fault, async () => {
    for (const [i, it] of choices.entries()) it.ariaPressed = String(roles.measures[i] === measure);
    await import("./chart.min.js");
    if ((roles.axis.isTime || roles.series) && result.total <= MOST_LOADED) await result.loadAll();
    const chart = chartOf(result, roles, measure);
    const barCount = chart.labels.length * (chart.series.length + 1);
    frame.style.height = chart.kind === "bars" ? `${(chart.series.length > 1 ? 40 : 10) + 15 * barCount}px` : "";
    const canvas = el("canvas", { role: "img", "aria-label": `A chart of ${chart.title}`, "data-kind": chart.kind });
    fill(frame, canvas);
    fill(caption, choices.length === 1 && result.columns[measure].name);
    fill(note, chart.note);
    dropOldCharts();
    window.Chart.defaults.font.family = style("font-family");
    new window.Chart(canvas, settings(chart));
  });
  const choices = roles.measures.map((index) => button(result.columns[index].name, () => draw(index)));
  draw(roles.measure);
  return el("figure", { class: "chart" },
    caption,
    choices.length > 1 && el("div", { class: "row tabs", role: "group", "aria-label": "What to draw" }, choices),
    frame,
    note,
    fault);
}
