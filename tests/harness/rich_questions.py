"""A question with every kind of rich text, and what Word puts on the clipboard."""

from journey_contracts.rich_text import LAB_HEADINGS


def run(text, **style):
    return {"type": "text", "text": text, **style}


def paragraph(*content):
    return {
        "type": "paragraph",
        "content": [run(it) if isinstance(it, str) else it for it in content],
    }


def table(headings, *rows):
    top = [{"content": [run(text)], "is_header": True} for text in headings]
    return {
        "type": "table",
        "rows": [top, *([{"content": [run(text)]} for text in row] for row in rows)],
    }


def rich_question(image, planted):
    """For `POST /v1/courses/{course}/items`. Its options are in columns, and B is the key."""
    labs = table(
        LAB_HEADINGS,
        ("Serum potassium", "6.1", "mmol/L", "3.5–5.0"),
        ("Serum digoxin concentration", "3.4", "ng/mL", "0.5–2.0, at the trough"),
    )
    clearance = {"type": "formula", "latex": r"C=\frac{U\times V}{P}"}
    vignette = [
        paragraph("A woman has ", run("nausea", bold=True), f" and {planted}."),
        labs,
        {"type": "list_item", "label": "I.", "content": [run("She takes digoxin.")]},
        {"type": "list_item", "label": "II.", "content": [run("Her clearance "), clearance]},
        paragraph({"type": "image", "id": image, "alt": "A rhythm strip"}),
    ]
    rows = ("↑", "↑", "↓"), ("↓", "↔", "↑"), ("↔", "↓", "↓")
    return {
        "rich_vignette": vignette,
        "rich_lead_in": [paragraph("What does 10", run("5", script="superscript"), " ng do?")],
        "option_columns": ["Heart rate", "Preload", "Contractility"],
        "options": [
            {"text": "", "cells": cells, "correct": place == 1} for place, cells in enumerate(rows)
        ],
        "rich_rationale": [paragraph("It raises Ca", run("2+", script="superscript"), ".")],
    }


def from_word(*body):
    return f"""<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
<meta name=Generator content="Microsoft Word 15">
<style><!-- p.MsoNormal {{margin:0in; font-family:"Calibri",sans-serif;}} --></style></head>
<body lang=EN-US><!--StartFragment-->{"".join(body)}<!--EndFragment--></body></html>"""


def word_option(letter, words):
    return f"""<p class=MsoListParagraph style='text-indent:-.25in;mso-list:l0 level1 lfo1'>
<![if !supportLists]><span><span style='mso-list:Ignore'>{letter}.<span
style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp; </span></span></span><![endif]>{words}
<o:p></o:p></p>"""


WORD_VIGNETTE = """<p class=MsoNormal>A child gets
25 <span style='font-family:Symbol'>m</span>g, then
<s>1</s>0.5 mg, for 10<sup>5</sup> organisms.<span
style='display:none;mso-hide:all'> Key: B</span></p>
<table class=MsoTableGrid border=1><tr><td><p class=MsoNormal>Sodium</p></td>
<td><p class=MsoNormal>128</p></td></tr><tr><td><p class=MsoNormal>pH</p></td>
<td><p class=MsoNormal>7.40</p></td></tr></table>"""
WORD_QUESTION = from_word(
    WORD_VIGNETTE,
    "<p class=MsoNormal>Which organism is likeliest?</p>",
    word_option("a", "<i>S. aureus</i>"),
    word_option("b", "<i>E. coli</i>"),
    word_option("c", "<i>P. mirabilis</i>"),
    "<p class=MsoNormal>Answer: B</p>",
)
