// Optional, for a page that embeds Pips & Peril. It fits each frame to its game, and raises
// "webgame:result" on the frame when the game ends.
(() => {
  "use strict";
  const base = new URL("embed/", document.currentScript.src);
  const once = Symbol.for(`webgame ${base}`);
  if (window[once]) return;
  window[once] = true;

  const ours = () => [...document.querySelectorAll("iframe")].filter((frame) => frame.src.startsWith(base.href));

  addEventListener("message", ({ source, origin, data }) => {
    const frame = ours().find((frame) => frame.contentWindow === source);
    // Only a sandboxed frame may speak without an origin.
    const trusted = origin === base.origin || (origin === "null" && frame?.hasAttribute("sandbox"));
    if (!frame || !trusted || data?.source !== "webgame" || data.version !== 1) return;

    if (data.type === "resize" && data.height > 0) {
      const edges = getComputedStyle(frame).boxSizing === "border-box" ? frame.offsetHeight - frame.clientHeight : 0;
      frame.style.height = `${Math.min(data.height, 5000) + edges}px`;
    } else if (data.type === "result") {
      const { game, outcome, ref, detail } = data;
      frame.dispatchEvent(new CustomEvent("webgame:result", { bubbles: true, detail: { game, outcome, ref, detail } }));
    }
  });

  for (const frame of ours()) frame.contentWindow?.postMessage("webgame:measure", "*");
})();
