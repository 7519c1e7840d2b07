// Draws each <figure data-plot> from the JSON inside it.
"use strict";

const IS_TOUCH = matchMedia("(pointer: coarse)").matches;
// Only buttons that work without a network are listed.
const PLOT_CONFIG = {
  responsive: true,
  displaylogo: false,
  showTips: false,
  doubleClick: "autosize",
  displayModeBar: IS_TOUCH ? false : "hover",
  modeBarButtons: [["zoom2d", "pan2d", "autoScale2d", "toImage"]],
};

function drawPlot(figure) {
  const area = figure.querySelector(".plot");
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  if (layout.xaxis.type === "date") {
    // Plotly has no time zone support, so it is given local times.
    layout.xaxis.title.text += ` (${getZoneName(new Date(data[0].x.at(-1)))})`;
    for (const trace of data) trace.x = trace.x.map((ms) => formatLocalTime(new Date(ms)));
  }
  if (IS_TOUCH) layout.dragmode = false; // dragging scrolls the page
  const isFirstDraw = !area.data;
  Plotly.react(area, data, layout, PLOT_CONFIG);
  if (!isFirstDraw) return;
  area.on("plotly_relayout", (change) => {
    const keys = Object.keys(change).join();
    if (/range/.test(keys)) figure.classList.toggle("zoomed", !/autorange/.test(keys));
  });
  area.on("plotly_click", ({ points }) => {
    if (points[0].customdata) location.assign(points[0].customdata);
  });
}

// A zoomed plot is not updated.
function updatePlots(current, fetched) {
  const [before, after] = [current, fetched].map((element) => [...element.querySelectorAll("[data-plot]")]);
  const figures = after.map((figure) => {
    const old = before.find((element) => element.dataset.plot === figure.dataset.plot);
    if (!old || old.matches(".zoomed, :active")) return old ?? figure;
    const [oldData, newData] = [old, figure].map((element) => element.querySelector("script"));
    if (oldData.textContent === newData.textContent) return old;
    for (const part of ["h3", "figcaption", "script"]) old.querySelector(part).replaceWith(figure.querySelector(part));
    old.className = figure.className;
    pendingFigures.add(old);
    return old;
  });
  if (figures.length !== before.length || figures.some((figure, index) => figure !== before[index])) {
    for (const removed of before.filter((element) => !figures.includes(element))) Plotly.purge(removed.querySelector(".plot"));
    current.querySelector(".plots").replaceChildren(...figures);
    figures.forEach((figure) => pendingFigures.add(figure));
  }
  drawPendingPlots();
}

const pendingFigures = new Set(document.querySelectorAll("[data-plot]"));

// Draws one plot per task, so that a long report stays responsive.
function drawPendingPlots() {
  const [next] = pendingFigures;
  if (!pendingFigures.delete(next)) return;
  setTimeout(drawPendingPlots);
  drawPlot(next);
}

// Plotly does not resize for printing, so every plot is redrawn.
function redrawPlots(printing) {
  document.body.classList.toggle("printing", printing);
  pendingFigures.clear();
  for (const figure of document.querySelectorAll("[data-plot]")) {
    Plotly.purge(figure.querySelector(".plot"));
    if (printing) drawPlot(figure);
    else pendingFigures.add(figure);
  }
  drawPendingPlots();
}

addEventListener("beforeprint", () => redrawPlots(true));
addEventListener("afterprint", () => redrawPlots(false));
drawPendingPlots();
