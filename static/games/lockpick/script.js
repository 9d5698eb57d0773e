// The preview of a tap in Columns: a die is picked from the hand, or slides to its cell.
"use strict";
Taps.previews.lockpick = (button, panel) => {
  const hand = panel.querySelector(".hand");
  const cells = () => [...panel.querySelectorAll("button.cell")];

  function pick(die) {
    const { face } = die.dataset;
    for (const each of hand.querySelectorAll("button")) each.setAttribute("aria-pressed", each === die);
    for (const cell of cells()) {
      cell.value = cell.value[0] + face;
      cell.setAttribute("aria-label", cell.getAttribute("aria-label").replace(/\d/, face));
      cell.classList.remove("advised");
    }
    panel.querySelector(".prompt .next")?.replaceChildren(face);
    Site.pointTo(panel, cells()[0]);
  }

  if (hand.contains(button)) {
    pick(button);
    return Taps.SELECTION;
  }
  if (!button.matches(".cell")) return;

  const [die, other] = ["true", "false"].map((pressed) => hand.querySelector(`[aria-pressed=${pressed}]`));
  const placed = Object.assign(document.createElement("span"), { id: button.id, className: "piece" });
  const from = die.getBoundingClientRect();
  placed.append(die.firstElementChild);
  button.replaceWith(placed);
  die.remove();
  Effects.slide(placed, from);
  Effects.sound("place");

  if (other) {
    other.id = "hand-0";
    pick(other);
    if (cells().length === 1) Taps.prompt(panel, "Trying the lock…");
  } else if (cells().length) {
    hand.insertAdjacentHTML("beforeend", '<svg class="die blank" aria-hidden="true"></svg>'.repeat(2));
    for (const cell of cells()) cell.outerHTML = '<span class="cell"></span>';
    Taps.prompt(panel, hand.dataset.empty);
    if (!panel.matches(".own-dice")) Taps.offerRoll(panel.querySelector("#roll"));
  }
  return Taps.MOVE;
};
