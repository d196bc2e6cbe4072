"""An Office equation on one line: fractions as a/b, with brackets wherever they are needed."""

from journey_contracts.scripts import lowered, raised
from journey_files.characters import fraction, tidy
from journey_ingest.parsing.office.markup import Element, M, attribute, is_true, name_of


def equation_text(node: Element | None) -> str:
    if node is None:
        return ""

    def part(name: str) -> str:
        return tidy(equation_text(node.find(M + name)))

    def setting(name: str, default: str) -> str:
        value = attribute(node, f"{node.tag}Pr/{M}{name}", M + "val")
        return default if value is None else value

    def each(name: str, joint: str) -> str:
        return joint.join(equation_text(child) for child in node.findall(M + name))

    match name_of(node):
        case "t":
            return node.text or ""
        case "del":
            return ""
        case "f":
            bar = " choose " if setting("type", "bar") == "noBar" else "/"
            text = fraction(part("num"), part("den"), bar)
            return f"({text})" if _touches_a_term(node) else text
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + lowered(part("sub")) + raised(part("sup")) + _space_after(node)
        case "sPre":
            return lowered(part("sub")) + raised(part("sup")) + part("e")
        case "limLow":
            return part("e") + lowered(part("lim"))
        case "limUpp":
            return part("e") + raised(part("lim"))
        case "rad":
            return f"{raised(part('deg'))}√({part('e')})"
        case "d":
            return (
                setting("begChr", "(") + each("e", setting("sepChr", "|")) + setting("endChr", ")")
            )
        case "nary":
            return f"{setting('chr', '∫')}{lowered(part('sub'))}{raised(part('sup'))} {part('e')}"
        case "func":
            argument = part("e")
            return part("fName") + (argument if argument.startswith("(") else f"({argument})")
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return part("e") + "\u0304"
        case "eqArr":
            return each("e", "; ")
        case "m":
            return each("mr", "; ")
        case "mr":
            return each("e", ", ")
        case "oMathPara":
            return each("oMath", "; ")
        case "phant" if not is_true(setting("show", "1")):
            return ""
    return "".join(equation_text(child) for child in node)


def _edge(sibling: Element | None, index: int) -> str:
    texts = [] if sibling is None else [text.text for text in sibling.iter(M + "t") if text.text]
    return texts[index][index] if texts else ""


def _touches_a_term(node: Element) -> bool:
    """Half of x is (1/2)x, not 1/2x."""
    return _edge(node.getprevious(), -1).isalnum() or _edge(node.getnext(), 0).isalnum()


def _space_after(node: Element) -> str:
    return " " if _edge(node.getnext(), 0).isalnum() and node.find(M + "sub") is not None else ""
