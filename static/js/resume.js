// Runs inside an embed: keeps its game for this tab, and resumes it after the post reloads.
"use strict";
(() => {
  const { attempt } = Site;
  const read = (key) => attempt(() => JSON.parse(sessionStorage.getItem(`webgame 1 ${key}`)));
  const write = (key, value) => attempt(() => sessionStorage.setItem(`webgame 1 ${key}`, JSON.stringify(value)));
  const token = () => document.querySelector("input[name=session]")?.value;

  // Embeds with the very same address are told apart by their place among the post's frames.
  function placeOf(frame) {
    if (frame === top) return [];
    let index = 0;
    while (index < frame.parent.length && frame.parent[index] !== frame) index++;
    return [...placeOf(frame.parent), index];
  }
  const holdsTwin = (place) =>
    attempt(() => place.split(",").reduce((frame, index) => frame[index], top).location.href === location.href);
  const place = String(placeOf(window));

  // The post's address and the frame's, as they were before any plain form post.
  if (!document.referrer.startsWith(location.origin + location.pathname)) {
    write(place, `${document.referrer} ${location.pathname}${location.search}`);
  }
  const key = read(place);

  // If frames have come or gone, a game that no twin has stayed with is this frame's.
  const frames = top.length, games = read(key) ?? {};
  const moved = Object.keys(games).find((other) => games[other].frames !== frames && !holdsTwin(other));
  if (moved && !games[place]) {
    games[place] = { ...games[moved], frames };
    delete games[moved];
    write(key, games);
  }

  const keep = () => token() && write(key, { ...read(key), [place]: { token: token(), frames } });
  document.addEventListener("htmx:afterSwap", keep);
  keep();

  const stage = document.querySelector("[data-resume], [data-game]");
  if (!token() && games[place] && stage) {
    const values = { session: games[place].token, do: "resume" };
    // Until the kept game is back, a tap would start another.
    stage.inert = true;
    document.addEventListener("DOMContentLoaded", () =>
      htmx.ajax("POST", location.href, { source: stage, target: stage, swap: "outerHTML", values })
        .finally(() => (stage.inert = false)));
  }
})();
