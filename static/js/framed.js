// Runs inside an embed: reports its size and its result.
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

  // The server marks only the reply that ends a game, so a resumed one is not reported again.
  const ref = new URLSearchParams(location.search.replaceAll("&amp;", "&")).get("ref");
  function report() {
    for (const ended of document.querySelectorAll("[data-result]")) {
      tell("result", { ...JSON.parse(ended.dataset.result), ref });
      delete ended.dataset.result;
    }
  }
  document.addEventListener("htmx:afterSwap", report);
  // Reloading a page that a plain form post made repeats the post, but not the news.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") report();
})();
