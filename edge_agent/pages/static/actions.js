// Submits each POST form to the JSON API, shows the result, and refreshes the page.
"use strict";

const AUTHOR_STORAGE_KEY = "plantwatch.signature";
const DOUBLE_CLICK_MS = 600;
const REQUEST_TIMEOUT_MS = 60000;
const authorInput = document.getElementById("author");
let toastTimer;

function showToast(text, isError, durationMs) {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  toast.classList.toggle("bad", isError);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), durationMs);
}

// Empty fields are omitted. A name that ends in [] produces a list.
function collectFields(form, button) {
  const fields = {};
  for (const [name, value] of new FormData(form, button)) {
    if (name.endsWith("[]")) (fields[name.slice(0, -2)] ??= []).push(value);
    else if (value) fields[name] = value;
  }
  if (form.dataset.authorField && authorInput?.value) fields[form.dataset.authorField] = authorInput.value;
  if ("noteId" in form.dataset) {
    // The id is reused until the note is stored, which makes a retry idempotent.
    form.dataset.noteId ||= crypto.getRandomValues(new Uint32Array(4)).join("-");
    fields.id = form.dataset.noteId;
  }
  return fields;
}

// Returns the response's `message`, if it has one.
async function submitForm(form, button) {
  const isUpload = form.enctype === "multipart/form-data";
  const response = await fetch(location.origin + form.getAttribute("action"), {
    method: "POST",
    headers: isUpload ? {} : { "Content-Type": "application/json" },
    body: isUpload ? new FormData(form) : JSON.stringify(collectFields(form, button)),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch(() => Promise.reject(new Error("no response from the server")));
  const body = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(body.error);
  return body.message;
}

// Resets the form, except for what was typed after `sentValues` were submitted.
function resetForm(form, sentValues) {
  const changedValues = [...form.elements]
    .filter((field) => sentValues.has(field) && field.value !== sentValues.get(field))
    .map((field) => [field, field.value]);
  form.reset();
  for (const field of form.elements) delete field.dataset.edited;
  for (const [field, value] of changedValues) {
    const isAppended = field.matches("textarea") && value.startsWith(sentValues.get(field));
    field.value = isAppended ? value.slice(sentValues.get(field).length).trimStart() : value;
    field.dataset.edited = "";
  }
  if ("noteId" in form.dataset) form.dataset.noteId = "";
}

// The second click of a double click must not reach a button that a refresh has moved under it.
async function blockDoubleClick() {
  document.body.classList.add("submitting");
  await new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS));
  document.body.classList.remove("submitting");
}

document.addEventListener("click", (event) => {
  // The system's double-click interval may exceed DOUBLE_CLICK_MS.
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  form.ariaBusy = "true";
  const doubleClickTimeout = blockDoubleClick();
  const sentValues = new Map([...form.elements].map((field) => [field, field.value]));
  showToast("Saving…", false, REQUEST_TIMEOUT_MS);
  try {
    const message = await submitForm(form, button);
    resetForm(form, sentValues);
    showToast(message ?? button.dataset.done, false, message ? 20000 : 5000);
  } catch (error) {
    showToast(`Not done: ${error.message}`, true, 20000);
  }
  await Promise.all([refresh(true), doubleClickTimeout]);
  form.ariaBusy = null;
});

function loadAuthor() {
  authorInput.value = localStorage.getItem(AUTHOR_STORAGE_KEY) ?? "";
}

if (authorInput) {
  loadAuthor();
  addEventListener("storage", loadAuthor); // another tab has changed it
  addEventListener("pageshow", loadAuthor); // a page from the back/forward cache has missed changes
  authorInput.addEventListener("input", () => localStorage.setItem(AUTHOR_STORAGE_KEY, authorInput.value));
}
