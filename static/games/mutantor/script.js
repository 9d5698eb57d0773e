// The preview of a tap in MUTANTOR!: a die is held for a push, or a mutant die offers its faces and
// is turned to one of them.
"use strict";
Taps.previews.mutantor = (button, panel) => {
  if (button.id === "view") return;
  if (button.id === "push") return panel.classList.add("pushing");
  if (button.id.startsWith("hold-")) {
    const isHeld = (die) => die.matches("[aria-pressed=true]");
    button.setAttribute("aria-pressed", !isHeld(button));
    const loose = [...panel.querySelectorAll(".dice button")].filter((die) => !isHeld(die));
    const places = loose.map((die) => +die.id.at(-1) + 1).join(""), push = panel.querySelector("#push");
    Taps.offer(push, places ? `p${places}${panel.matches(".own-dice") ? "" : " roll"}` : null);
    push.textContent = push.dataset.labels.split("|")[loose.length];
    push.classList.add("ready");
    Taps.prompt(panel, push.dataset.pushing);
    // Whoever has the keyboard on a die may want the next one too.
    Site.pointTo(panel, button === document.activeElement || !places ? button : push);
    return Taps.SELECTION;
  }

  const picker = panel.querySelector(".faces");
  if (!button.value.startsWith("~")) {
    if (!("thenRolls" in button.dataset)) return;
    Taps.offerRoll(button);
    return Taps.CHANGE;
  }
  const dice = [...panel.querySelectorAll(".dice button")], faces = [...picker.children];
  const turning = dice.find((die) => die.matches("[aria-pressed=true]"));
  const opening = dice.includes(button) && button !== turning;
  const prompt = panel.querySelector(".prompt");

  picker.hidden = !opening;
  for (const die of dice) die.setAttribute("aria-pressed", opening && die === button);
  if (opening) {
    const kept = [...button.value.slice(2, 5)], place = +button.id.at(-1);
    faces.forEach((face, index) => Taps.offer(face, `~k${kept.with(place, index + 1).join("")}`));
    picker.dataset.prompt ??= prompt.innerHTML;
    Taps.prompt(panel, picker.dataset.picking, button.dataset.landed);
    Site.pointTo(panel, faces[kept[place] - 1]);
    return Taps.SELECTION;
  }
  if (button === turning) {
    if (picker.dataset.prompt) prompt.innerHTML = picker.dataset.prompt;
    Site.pointTo(panel, panel.querySelector("#keep"));
    return picker.dataset.prompt ? Taps.SELECTION : Taps.CHANGE;
  }

  // What the new face scores is for the server to say.
  const keep = panel.querySelector("#keep");
  turning.replaceChildren(button.firstElementChild.cloneNode(true));
  keep.textContent = keep.textContent.replace(/\d+/, "…");
  panel.querySelector(".call").textContent = "…";
  Taps.prompt(panel, "Scoring…");
  Site.pointTo(panel, keep);
  Effects.animate(turning, { transform: ["rotateY(90deg) scale(1.3)", "none"] }, 260);
  Effects.sound("place");
  return Taps.CHANGE;
};
