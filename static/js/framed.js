// Runs inside an embed: reports its size and result, and resumes it after the blog reloads.
"use strict";
(() => {
  const tell = (type, keys) => parent.postMessage({ source: "webgame", version: 1, type, ...keys }, "*");

  const measure = () => tell("resize", { height: Math.ceil(document.body.getBoundingClientRect().height) });
  new ResizeObserver(measure).observe(document.body);
  // The helper script asks, in case it loaded after the first report.
  addEventListener("message", ({ source, data }) => source === parent && data === "webgame:measure" && measure());

  // A sandbox without allow-forms, as WordPress makes for oEmbed, never raises `submit` itself.
  if (origin === "null") {
    document.addEventListener("click", (event) => {
      const submitter = event.target.closest("form[hx-post] button");
      if (!submitter || event.defaultPrevented) return;
      event.preventDefault();
      submitter.form.dispatchEvent(new SubmitEvent("submit", { submitter, bubbles: true, cancelable: true }));
    });
  }

  // The frame's place in the page tells apart embeds that have the very same address.
  let place = 0;
  while (place < parent.length && parent[place] !== window) place++;
  const key = `webgame 1 ${place} ${location.pathname}${location.search}`;
  // Storage throws in a sandbox, and where cookies are blocked. The game then plays on without it.
  const stored = (use) => {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  };

  // The server marks only the reply that ends a game, so a resumed one is not reported again.
  function keepAndReport(report) {
    const token = document.querySelector("input[name=session]")?.value;
    if (token) stored((storage) => storage.setItem(key, token));
    for (const ended of document.querySelectorAll("[data-result]")) {
      const ref = new URLSearchParams(location.search).get("ref");
      if (report) tell("result", { ...JSON.parse(ended.dataset.result), ref });
      delete ended.dataset.result;
    }
  }
  document.addEventListener("htmx:afterSwap", () => keepAndReport(true));

  const kept = stored((storage) => storage.getItem(key));
  const stage = document.querySelector("[data-resume], [data-game]");
  if (document.querySelector("input[name=session]")) {
    // A page that a plain form post made. Reloading it repeats the post, but not the news.
    keepAndReport(performance.getEntriesByType("navigation")[0]?.type === "navigate");
  } else if (kept && stage) {
    document.addEventListener("DOMContentLoaded", () =>
      htmx.ajax("POST", location.href, { source: stage, target: stage, swap: "outerHTML", values: { session: kept, do: "resume" } }));
  }
})();
