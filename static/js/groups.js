// A group's pages: polls rest in hidden tabs, and news is read out. All works without this file.
"use strict";
(() => {
  const on = (name, listener) => document.addEventListener(name, listener);
  const isPoll = ({ detail }) => detail.requestConfig?.elt.id === "news";
  const news = () => [...document.querySelectorAll("[data-news]")];

  on("htmx:beforeRequest", (event) => {
    if (isPoll(event) && document.hidden) event.preventDefault();
  });
  on("visibilitychange", () => {
    if (!document.hidden && document.getElementById("news")) htmx.trigger("#news", "wake");
  });

  // A swap between press and release would swallow the tap. The next poll brings the same news.
  let pressedAt = -Infinity;
  on("pointerdown", ({ timeStamp }) => (pressedAt = timeStamp));
  on("pointerup", () => (pressedAt = -Infinity));
  on("pointercancel", () => (pressedAt = -Infinity));
  on("htmx:beforeSwap", (event) => {
    if (isPoll(event) && performance.now() - pressedAt < 1000) event.detail.shouldSwap = false;
  });

  let known = new Set(news().map((item) => item.dataset.news));
  const catchUp = () => {
    const fresh = news().filter((item) => !known.has(item.dataset.news));
    known = new Set(news().map((item) => item.dataset.news));
    fresh.forEach((item) => item.closest("li, section, a")?.classList.add("fresh"));
    if (fresh.length) document.getElementById("live").textContent = fresh.map((item) => item.textContent).join(" ");

    const pending = document.querySelector("#odds [data-pending]");
    pending?.removeAttribute("data-pending");
    if (pending) setTimeout(() => htmx.trigger("#odds", "again"), 400);
  };
  on("htmx:afterSettle", catchUp);
  catchUp();

  const zone = document.getElementById("zone");
  if (zone && !zone.value) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
})();
