// Polls the page, and replaces each [data-live] element that has changed.
"use strict";

const REFRESH_MS = 4000;
const FETCH_TIMEOUT_MS = 15000;
const FOCUSABLE = "a, button, input, select, textarea, summary";
// The last HTML received for each element, since user interaction changes the DOM.
const lastHtml = new Map([...document.querySelectorAll("[data-live]")].map((e) => [e.id, e.innerHTML]));
let latestRefreshId = 0;
let refreshTimer = setTimeout(refresh, REFRESH_MS);

// With `isUserAction`, an element is replaced even while it is being clicked.
async function refresh(isUserAction = false) {
  clearTimeout(refreshTimer);
  const refreshId = ++latestRefreshId;
  if (document.hidden) return;
  const startMs = performance.now();
  const page = await fetchPage();
  if (refreshId !== latestRefreshId) return;
  // Back off in proportion to the response time.
  const backoffMs = Math.min(10 * (performance.now() - startMs), 30000);
  refreshTimer = setTimeout(refresh, Math.max(REFRESH_MS, backoffMs));
  document.getElementById("stale").hidden = Boolean(page);
  document.body.classList.toggle("stale", !page);
  if (!page) return;
  document.title = page.title;
  localiseTimes(page);
  for (const fetched of page.querySelectorAll("[data-live]")) {
    const current = document.getElementById(fetched.id);
    if (!current || lastHtml.get(fetched.id) === fetched.innerHTML) continue;
    if (!isUserAction && current.matches(":active")) continue; // a click in progress would be lost
    const update = fetched.querySelector(".plots") ? window.updatePlots : replaceContent;
    if (!update) continue; // plots.js has not loaded yet
    lastHtml.set(fetched.id, fetched.innerHTML);
    update(current, fetched);
  }
}

async function fetchPage() {
  try {
    // Not location.href: it may contain credentials, which fetch rejects.
    const url = location.origin + location.pathname + location.search;
    const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    if (!response.headers.get("Content-Type").startsWith("text/html") || response.status >= 500) return null;
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

// Preserves edited inputs, open <details> elements and the keyboard focus.
function replaceContent(current, fetched) {
  const getKey = (e) => [e.tagName, e.id, e.getAttribute("href"), e.name, e.tagName === "BUTTON" && e.value].join();
  const focused = current.contains(document.activeElement) ? document.activeElement : null;
  const findCounterpart = (element) => fetched.querySelector(`#${CSS.escape(element.id)}`);
  for (const old of current.querySelectorAll("input[id], select[id], details[id]")) {
    const counterpart = findCounterpart(old);
    if (counterpart && old.tagName === "DETAILS") counterpart.open = old.open;
    else if (counterpart && old !== focused && "edited" in old.dataset) counterpart.replaceWith(old);
  }
  const focusedCounterpart = focused?.matches("input[id], select[id]") && findCounterpart(focused);
  if (focusedCounterpart) return replaceAround(current, focused, focusedCounterpart);
  current.replaceChildren(...fetched.childNodes);
  if (!focused) return;
  const counterpart = [...current.querySelectorAll(FOCUSABLE)].find((e) => getKey(e) === getKey(focused));
  if (!counterpart) current.tabIndex = -1;
  (counterpart ?? current).focus({ preventScroll: true });
}

// Replaces all of `root` except `kept` and its ancestors: detaching a <select> would close its list.
function replaceAround(root, kept, counterpart) {
  for (; kept !== root; kept = kept.parentNode, counterpart = counterpart.parentNode) {
    const siblings = [...counterpart.parentNode.childNodes];
    const index = siblings.indexOf(counterpart);
    for (const node of [...kept.parentNode.childNodes]) if (node !== kept) node.remove();
    kept.before(...siblings.slice(0, index));
    kept.after(...siblings.slice(index + 1));
  }
}

document.addEventListener("visibilitychange", () => refresh());

// A [data-filter] form is applied on input, and its values are stored in the URL.
let filterTimer;

function applyFilter(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", location.pathname + (query.size ? `?${query}` : ""));
  refresh(true);
}

document.addEventListener("input", ({ target }) => {
  target.dataset.edited = "";
  if (!target.form?.matches("[data-filter]")) return;
  clearTimeout(filterTimer);
  filterTimer = setTimeout(applyFilter, 200, target.form);
});

// Submitting would reload the page, and the search field would lose the focus.
document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-filter]")) return;
  event.preventDefault();
  applyFilter(event.target);
});

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key !== "/" || !search || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  search.focus();
});
