// The preview of a tap in 23. It selects and joins, and leaves all arithmetic to the server.
"use strict";
Taps.previews["23"] = (button, panel) => {
  const row = panel.querySelector(".tiles");
  const slot = (tile) => tile.id.at(-1);
  const name = (tile) => tile.getAttribute("aria-label");
  const side = (tile) => (/[ /−]/.test(name(tile)) ? `(${name(tile)})` : name(tile));
  const held = row.querySelector("[aria-pressed=true]");

  function select(tile, sign) {
    const tiles = [...row.querySelectorAll("button")], signs = [...panel.querySelectorAll(".signs button")];
    const others = tiles.filter((other) => other !== tile);
    for (const each of [...tiles, ...signs]) each.setAttribute("aria-pressed", each === tile || each === sign);
    for (const each of tiles) {
      Taps.offer(each, sign && each !== tile ? slot(tile) + sign.dataset.sign + slot(each) : each.dataset.alone);
    }
    for (const each of signs) {
      const usable = others.length && !(each.dataset.sign === "/" && "indivisible" in tile.dataset);
      Taps.offer(each, usable ? `~${slot(tile)}${each.dataset.sign}` : null);
    }
    if (!others.length) Taps.prompt(panel, "Checking…");
    else if (sign) Taps.prompt(panel, row.dataset.joining, `${side(tile)} ${sign.textContent}`);
    else Taps.prompt(panel, row.dataset.holding, name(tile));
    Site.pointTo(panel, sign ? others[0] : signs[0]);
  }

  function join(tile) {
    const working = `${side(held)} ${panel.querySelector(".signs [aria-pressed=true]").textContent} ${side(tile)}`;
    const from = held.getBoundingClientRect();
    held.outerHTML = '<span class="gap"></span>';
    tile.innerHTML = '<span class="sum"><b>…</b><small></small></span>';
    tile.querySelector("small").textContent = working;
    tile.setAttribute("aria-label", working);
    tile.setAttribute("aria-keyshortcuts", "M");
    tile.dataset.alone = `~${slot(tile)}`;
    delete tile.dataset.indivisible;
    select(tile, null);
    Effects.slide(tile, from);
    Effects.sound("join");
  }

  if (button.value.startsWith("~")) {
    select(...(button.dataset.sign ? [held, button] : [button, null]));
    return Taps.SELECTION;
  }
  if (row.contains(button) && !button.value.startsWith("=")) {
    join(button);
    return Taps.MOVE;
  }
};
