"""Checks that a page can be read: no text is too small, and none is cut off.

Each takes a page, a frame or a locator, and measures what is drawn there, after any scaling.
"""

SMALLEST = 12
NARROWEST = {"width": 320, "height": 640}

# Gives `texts`: each piece of text that can be seen, with its element, style and boxes.
_TEXTS = """
  const ancestors = (element) => element ? [element, ...ancestors(element.parentElement)] : [];
  const isForScreenReaders = (element) => getComputedStyle(element).clipPath === "inset(50%)";
  const isDrawn = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
    && !ancestors(element).some(isForScreenReaders);
  const named = ({ element, text }) =>
    `${[element.localName, ...element.classList].join(".")}: ${text.trim().slice(0, 40)}`;

  const texts = [];
  for (const element of [root, ...root.querySelectorAll("*")].filter(isDrawn)) {
    const style = getComputedStyle(element), own = [element.getBoundingClientRect()];
    if (element.matches("input, textarea, select")) {
      if (element.matches("[type=checkbox], [type=radio], [type=range]")) continue;
      const text = element.selectedOptions?.[0]?.text ?? element.value;
      // What was typed scrolls, and a text area wraps. The rest must fit inside.
      const inside = element.matches(text ? "select" : "input");
      const shown = text ? { text, style }
        : { text: element.placeholder, style: getComputedStyle(element, "::placeholder") };
      if (shown.text) texts.push({ element, ...shown, boxes: own, inside });
      continue;
    }
    for (const node of element.childNodes) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      const range = new Range();
      range.selectNodeContents(node);
      const boxes = [...range.getClientRects()].filter((box) => box.width);
      if (boxes.length) texts.push({ element, text: node.data, style, boxes });
    }
    for (const style of ["::before", "::after"].map((part) => getComputedStyle(element, part))) {
      const text = style.content.match(/^"(.*?)"/)?.[1] ?? "";
      if (/[\\p{L}\\p{N}]/u.test(text)) texts.push({ element, text, style, boxes: [] });
    }
  }
"""

_SMALL = """
  const scaleOf = (element) => {
    if (element.getScreenCTM) return Math.hypot(element.getScreenCTM().c, element.getScreenCTM().d);
    return ancestors(element).map((each) => getComputedStyle(each)).reduce((total, style) => {
      const { c, d } = new DOMMatrix(style.transform);
      return total * Math.hypot(c, d) * (parseFloat(style.scale.split(" ").at(-1)) || 1);
    }, 1);
  };
  return texts.flatMap((piece) => {
    const size = parseFloat(piece.style.fontSize) * scaleOf(piece.element);
    return size && size < limit - 0.05 ? [`${size.toFixed(1)} px in ${named(piece)}`] : [];
  });
"""

_CUT_OFF = """
  const pen = document.createElement("canvas").getContext("2d");
  const overflowsItsControl = ({ element, text, style, inside }) => {
    const { paddingLeft, paddingRight } = getComputedStyle(element);
    const arrow = element.localName === "select" ? 16 : 0;
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const room = element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - arrow;
    return inside && pen.measureText(text).width > room + 1;
  };
  // Going outwards, the first box that scrolls makes the text reachable.
  const isClipped = (element, box, [start, end, overflow], slack) => {
    const isOutside = (edges) => box[start] < edges[start] - slack || box[end] > edges[end] + slack;
    for (const outer of ancestors(element).slice(0, -2)) {
      const style = getComputedStyle(outer);
      if (["auto", "scroll"].includes(style[overflow]) && outer !== element) return false;
      if (style[overflow] !== "visible" && isOutside(outer.getBoundingClientRect())) return true;
    }
    const right = document.documentElement.clientWidth;
    return start === "left" && isOutside({ left: 0, right });
  };
  // A line's box is taller than its letters, so a little of it may be lost.
  const isCut = (piece) => overflowsItsControl(piece) || piece.boxes.some((box) =>
    isClipped(piece.element, box, ["left", "right", "overflowX"], 1)
    || isClipped(piece.element, box, ["top", "bottom", "overflowY"], box.height / 5));

  const found = texts.filter((piece) => !piece.element.closest(allowed) && isCut(piece)).map(named);
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide`, ...found] : found;
"""


def small_text(scope, limit=SMALLEST):
    """Describes each piece of text that is drawn smaller than `limit` pixels."""
    return _run(scope, "limit", _SMALL, limit)


def cut_off(scope, allowed=":not(*)"):
    """Describes each piece of text that is clipped, ends in an ellipsis or leaves the screen.

    Placeholders and chosen options count. `allowed` selects text that is shortened on purpose.
    """
    return _run(scope, "allowed", _CUT_OFF, allowed)


def assert_legible(scope, allowed=":not(*)"):
    faults = small_text(scope) + [f"cut off: {each}" for each in cut_off(scope, allowed)]
    assert not faults, "\n".join([getattr(scope, "url", ""), *faults])


def _run(scope, name, body, value):
    root = scope if hasattr(scope, "evaluate_all") else scope.locator("body")
    return list(dict.fromkeys(root.evaluate(f"(root, {name}) => {{{_TEXTS}{body}}}", value)))
