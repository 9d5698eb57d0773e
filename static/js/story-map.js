// The map of a story: opens it where it was left, and lights up the arrows of the box in hand.
// The map works without this file.
"use strict";
(() => {
  const map = document.getElementById("map");
  if (!map) return;

  const place = `map ${location.pathname}`;
  const first = map.querySelector(".start") ?? map.querySelector("a");
  const middleOf = (element) => (({ left, width }) => left + width / 2)(element.getBoundingClientRect());
  const kept = Site.attempt(() => JSON.parse(sessionStorage.getItem(place)));
  map.scrollTo(...(kept ?? [map.scrollLeft + middleOf(first) - middleOf(map), 0]));
  // A phone that is turned keeps the same part of the map in the middle.
  let width = map.clientWidth, left = map.scrollLeft;
  map.addEventListener("scroll", () => map.clientWidth === width && (left = map.scrollLeft));
  new ResizeObserver(() => {
    const middle = map.scrollWidth <= width ? map.scrollWidth / 2 : left + width / 2;
    width = map.clientWidth;
    left = map.scrollLeft = middle - width / 2;
  }).observe(map);
  map.addEventListener("click", () =>
    Site.attempt(() => sessionStorage.setItem(place, JSON.stringify([map.scrollLeft, map.scrollTop]))));

  function light(box) {
    for (const lit of map.querySelectorAll(".lit")) lit.classList.remove("lit");
    if (!box) return;
    const { id, onward } = box.dataset, next = onward.split(" ");
    for (const other of map.querySelectorAll("a")) other.classList.toggle("lit", next.includes(other.dataset.id));
    for (const arrow of map.querySelectorAll(".arrows path")) {
      if (arrow.dataset.from !== id && arrow.dataset.to !== id) continue;
      arrow.classList.add("lit");
      arrow.parentNode.append(arrow); // On top of any that share its lane.
    }
  }
  for (const name of ["pointerover", "focusin"]) map.addEventListener(name, ({ target }) => light(target.closest("a")));
  for (const name of ["pointerleave", "focusout"]) map.addEventListener(name, () => light(null));
})();
