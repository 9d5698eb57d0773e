// Motion, sound and vibration: what a tap and its reply look, sound and feel like.
"use strict";
const Effects = (() => {
  // Each note is [seconds from now, seconds long, first pitch, last pitch, wave]. A die's clack is
  // a few milliseconds of a falling square wave.
  const clack = (at, pitch) => [at, 0.03, pitch, pitch / 3, "square"];
  const tune = (gap, wave, ...pitches) => pitches.map((pitch, n) => [n * gap, gap * 2.2, pitch, pitch, wave]);
  const SOUNDS = {
    tap: { notes: [[0, 0.05, 660, 520, "sine"]], buzz: 6 },
    place: { notes: [clack(0, 900), [0, 0.09, 220, 130, "triangle"]], buzz: 10 },
    join: { notes: tune(0.05, "triangle", 523, 784), buzz: 10 },
    roll: { notes: [clack(0, 1500), clack(0.045, 1100), clack(0.08, 1700)], buzz: 12 },
    land: { notes: [clack(0.14, 1300), clack(0.23, 950), clack(0.29, 1500), clack(0.33, 800)] },
    hit: { notes: [[0, 0.16, 260, 50, "sawtooth"], clack(0, 2000)], buzz: 30 },
    miss: { notes: [clack(0.14, 1300), clack(0.23, 950), [0.32, 0.18, 240, 160, "triangle"]] },
    wrong: { notes: tune(0.08, "triangle", 196, 165), buzz: [20, 40, 20] },
    mutate: { notes: [[0.1, 0.3, 180, 900, "sawtooth"], [0.25, 0.35, 270, 1350, "triangle"]], buzz: [15, 30, 15, 30, 40] },
    dread: { notes: [[0.1, 0.5, 110, 62, "sawtooth"], [0.1, 0.5, 117, 66, "sawtooth"]], buzz: 90 },
    hurt: { notes: [[0, 0.25, 160, 45, "sawtooth"], [0.3, 0.3, 392, 392, "triangle"]], buzz: 110 },
    open: { notes: [clack(0, 2400), clack(0.08, 1800), ...tune(0.09, "triangle", 392, 523, 784, 1047).slice(1)], buzz: [15, 60, 40] },
    won: { notes: tune(0.09, "triangle", 523, 659, 784, 1047), buzz: [20, 50, 20, 50, 50] },
    lost: { notes: tune(0.16, "triangle", 330, 262, 196), buzz: 140 },
  };

  // An embed has a switch of its own, as a reader did not come to the post for noise.
  const embedded = document.body.matches(".embedded");
  const SETTING = `webgame ${embedded ? "embed " : ""}sound`;
  const toggle = document.getElementById("sound");
  const isOn = () => toggle.getAttribute("aria-checked") === "true";
  toggle.setAttribute("aria-checked", Site.attempt(() => localStorage.getItem(SETTING)) ?? !embedded);
  toggle.addEventListener("click", () => {
    toggle.setAttribute("aria-checked", !isOn());
    Site.attempt(() => localStorage.setItem(SETTING, isOn()));
    play("join");
  });

  let audio;
  function play(name) {
    if (!isOn() || !SOUNDS[name]) return;
    const { notes, buzz } = SOUNDS[name];
    if (buzz) navigator.vibrate?.(buzz);
    if (!window.AudioContext) return;
    audio ??= new AudioContext();
    audio.resume();
    for (const [at, length, from, to, type] of notes) {
      const start = audio.currentTime + at, end = start + length;
      const note = new OscillatorNode(audio, { type }), volume = new GainNode(audio);
      note.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
      volume.gain.setValueAtTime(["sine", "triangle"].includes(type) ? 0.2 : 0.07, start).exponentialRampToValueAtTime(0.001, end);
      note.connect(volume).connect(audio.destination);
      note.start(start);
      note.stop(end);
    }
  }

  // A tap is previewed again after each reply, but moves and sounds only the first time.
  let heard = null;
  const sound = (name) => heard?.push(name);
  function respond(preview) {
    heard = [];
    preview();
    const names = heard.length ? heard : ["tap"];
    heard = null;
    // Opening the audio device can take longer than a frame, so the picture goes first.
    if (audio) names.forEach(play);
    else setTimeout(() => names.forEach(play), 60);
  }

  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  const running = new Map();
  function animate(element, keyframes, duration) {
    if (!heard || stillness.matches) return;
    const animation = element.animate(keyframes, { duration, easing: "cubic-bezier(.2, .7, .3, 1)" });
    running.set(animation, element.id);
    animation.onfinish = animation.oncancel = () => running.delete(animation);
  }

  function slide(element, from) {
    const to = element.getBoundingClientRect();
    animate(element, { translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"], pointerEvents: ["none", "none"] }, 180);
  }

  // A quick reply replaces what is still moving. Its successor, with the same id, carries on.
  function resume() {
    running.forEach((id, animation) => (animation.effect.target = document.getElementById(id)));
  }

  return { respond, sound, animate, slide, resume, play };
})();
