"""A tree drawn as an SVG picture, from left to right."""

import itertools
import textwrap
from xml.etree import ElementTree

from .outline import Facts, Outline
from .trees import Tree

_WIDTH, _HEIGHT = 170, 46  # of a node
_COLUMN, _ROW, _MARGIN, _TOP = 230, 58, 20, 56
_FILLS = {None: "#eef1f6", True: "#d3efd5", False: "#f7dedb"}
_INK, _FAINT, _LIT = "#1d2430", "#98a1b0", "#e07b00"


def _add(parent: ElementTree.Element, tag: str, text: str = "", /, **attributes: object) -> None:
    names = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    ElementTree.SubElement(parent, tag, names).text = text


def svg(outline: Outline, facts: Facts | None = None) -> bytes:
    """Return the picture, with the path of a pair's `facts` picked out."""
    lit = {id(node) for node in outline.path(facts)} if facts is not None else set()
    root = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "fill": _INK})
    root.attrib |= {"font-family": "sans-serif", "font-size": "13"}
    _add(root, "rect", width="100%", height="100%", fill="white")
    _add(root, "text", outline.title, x=_MARGIN, y=34, font_size=18)
    slots, rights = itertools.count(), [420]

    def pen(node: Tree) -> dict[str, object]:
        on = id(node) in lit
        return {"stroke": _LIT if on else _FAINT, "stroke_width": 3 if on else 1}

    def draw(node: Tree, x: int) -> float:
        ys = [draw(branch, x + _COLUMN) for branch in node.branches]
        y = sum(ys) / 2 if ys else _TOP + _ROW * next(slots) + _HEIGHT / 2
        for branch, end, answer in zip(node.branches, ys, ("yes", "no"), strict=False):
            bend = x + _WIDTH + 18
            way = f"{x + _WIDTH},{y} {bend},{y} {bend},{end} {x + _COLUMN},{end}"
            _add(root, "polyline", points=way, fill="none", **pen(branch))
            _add(root, "text", answer, x=x + _WIDTH + 26, y=end - 6, font_size=12)
        if node.asks:
            lines, applies = textwrap.wrap(outline.question(node), 23, max_lines=2), None
        else:
            verdict, applies = outline.verdict(node)
            lines = [textwrap.shorten(line, 24) for line in (verdict, outline.counts(node))]
        box = {"x": x, "y": y - _HEIGHT / 2, "width": _WIDTH, "height": _HEIGHT, "rx": 8}
        _add(root, "rect", fill=_FILLS[applies], **box, **pen(node))
        for number, line in enumerate(lines):
            baseline = y + 12 + 16 * number - 8 * len(lines)
            _add(root, "text", line, x=x + _WIDTH / 2, y=baseline, text_anchor="middle")
        rights.append(x + _WIDTH)
        return y

    draw(outline.tree, _MARGIN)
    root.attrib |= {"width": str(max(rights) + _MARGIN), "height": str(_TOP + _ROW * next(slots))}
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)
