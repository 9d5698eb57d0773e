// The workshop's forms: saves them as they are typed in, and lets nothing leave before that.
// Without this file each form has a Save button.
"use strict";
(() => {
  const { on } = Site;
  const byId = (id) => document.getElementById(id);
  // A page that Back brings out of memory shows a draft that has since changed.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  const form = byId("editor");
  if (!form) return;

  const TYPING_MS = 600, LONGEST_MS = 5000, RETRY_MS = 4000;
  const CONTROLS = ":is(input, select, textarea)[name]";
  let unsaved = "unsaved" in form.dataset, sending = false, failed = unsaved, leaving = false;
  let timer, since = 0, heldClick = null;
  const typedSinceSending = new Set();

  function showStatus() {
    const status = byId("save-status");
    const text = failed ? "Not saved" : unsaved || sending ? "Saving…" : "Saved";
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("problem", failed);
  }

  function saveIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  function save() {
    if (!unsaved || sending || leaving) return;
    [unsaved, sending, since] = [false, true, 0];
    typedSinceSending.clear();
    htmx.trigger(form, "save");
  }

  function changed(target) {
    if (target.dataset.enter) return;
    unsaved = true;
    since ||= performance.now();
    typedSinceSending.add(target);
    const isTyped = target.matches("textarea, input:not([type=checkbox])");
    saveIn(isTyped && performance.now() - since < LONGEST_MS ? TYPING_MS : 0);
    showStatus();
  }
  form.addEventListener("input", ({ target }) => changed(target));
  // On a slow link, typing may have begun before this script came.
  htmx.process(form);
  for (const control of form.querySelectorAll(CONTROLS)) {
    const drawn = control.options ? (control.querySelector("[selected]")?.value ?? "") : control.defaultValue;
    if (control.value !== drawn || control.checked !== control.defaultChecked) changed(control);
  }
  on("visibilitychange", () => document.hidden && save());
  addEventListener("online", save);

  // A reply leaves the controls alone, unless others are now needed. Even then, any that were
  // changed while it was on its way stay until the next reply.
  let before = null;
  form.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.elt !== form || !detail.shouldSwap) return;
    const reply = new DOMParser().parseFromString(detail.serverResponse, "text/html");
    for (const part of reply.querySelectorAll("[hx-swap-oob]")) {
      const old = byId(part.id);
      const comesWithParent = part.parentElement.closest("[data-shape][hx-swap-oob]");
      if (!old || comesWithParent || !isOutdated(old, part)) part.removeAttribute("hx-swap-oob");
    }
    detail.serverResponse = reply.documentElement.outerHTML;
    before = { focused: document.activeElement, open: form.querySelectorAll("details[open]"), values: new FormData(form) };
  });

  function isOutdated(old, part) {
    if (!("shape" in part.dataset)) return part.matches("input, button") || part.innerHTML !== old.innerHTML;
    return part.dataset.shape !== old.dataset.shape && ![...typedSinceSending].some((control) => old.contains(control));
  }

  // New controls take over the focus and what was open. The values of those that went, such as
  // another game's options, are sent on unseen, so that they are back if that game is.
  function carryOver({ focused, open, values }) {
    const successor = (old) => (old.isConnected ? null : byId(old.id));
    for (const details of open) successor(details)?.setAttribute("open", "");
    const next = successor(focused);
    next?.focus({ preventScroll: true });
    if (next && focused.selectionStart != null) {
      next.value = focused.value; // With any space that was just typed, which is not saved.
      next.setSelectionRange(focused.selectionStart, focused.selectionEnd);
    }
    byId("set-aside").replaceChildren();
    const present = new Set([...form.querySelectorAll(CONTROLS)].map(({ name }) => name));
    for (const [name, value] of values) {
      if (value && !present.has(name)) byId("set-aside").append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
  }

  form.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
    if (requestConfig.elt !== form) return;
    if (before) carryOver(before);
    [before, sending, failed] = [null, false, xhr.status !== 200];
    unsaved ||= failed;
    const mayPass = !xhr.status || xhr.status === 429 || xhr.status >= 500;
    if (mayPass) {
      saveIn(RETRY_MS);
      // After site.js has had its say, which is about games.
      queueMicrotask(() => Site.alert("Your last change is not saved yet, as the server is out of reach or busy. Keep this page open: it will try again."));
    } else if (unsaved && !failed) saveIn(heldClick ? 0 : TYPING_MS);
    showStatus();
    if (failed || !unsaved) {
      const held = heldClick;
      heldClick = null;
      held?.classList.remove("pending");
      if (held && !failed) release(held);
    }
  });

  // A link or button that leaves the page waits for the save.
  function release(held) {
    const now = held.isConnected ? held : byId(held.id);
    if (now) now.click();
    else if (held.href) location.assign(held.href);
  }
  on("click", (event) => {
    const target = event.target.closest("a[href]:not([href^='#'], [target]), form button:not([type=button])");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target.id === "save") {
      event.preventDefault(); // Enter was pressed in a field.
      const button = byId(document.activeElement.dataset.enter);
      return button ? setTimeout(() => button.click()) : save();
    }
    if ("discards" in target.dataset) leaving = true;
    if (failed || !(unsaved || sending)) return;
    event.preventDefault();
    heldClick?.classList.remove("pending");
    heldClick = target;
    target.classList.add("pending");
    save();
  });
  let addingList = false;
  form.addEventListener("submit", ({ submitter }) => {
    addingList = submitter?.value === "paste";
    leaving = true; // This post holds all that was typed.
    setTimeout(() => (leaving = false), RETRY_MS);
  });
  addEventListener("beforeunload", (event) => {
    save();
    const listIsNotAdded = byId("paste")?.value.trim() && !(leaving && addingList);
    if (listIsNotAdded || (!leaving && (unsaved || sending))) event.preventDefault();
  });

  // In the source, a problem leads to its line.
  const source = byId("source");
  function showLine(number) {
    const lines = source.value.split("\n");
    const above = lines.slice(0, number - 1).map((line) => line + "\n").join("");
    // A textarea tells no line's position, but a copy with only the lines above has their height.
    const copy = Object.assign(source.cloneNode(), { id: "", name: "", value: above, rows: 1, className: "ruler" });
    source.after(copy);
    source.focus();
    source.setSelectionRange(above.length, above.length + (lines[number - 1] ?? "").length);
    source.scrollTop = copy.scrollHeight - source.clientHeight / 2;
    copy.remove();
  }
  on("click", (event) => {
    const line = event.target.closest("[data-line]");
    if (!line) return;
    event.preventDefault();
    showLine(Math.max(1, line.dataset.line));
  });
  if (source?.dataset.opensAt) showLine(Math.max(1, source.dataset.opensAt));
  showStatus();
})();
