"""Each parser of ours, with a sound file for it. It may read a damaged one or refuse it."""

from functools import partial

import docx
import openpyxl

from journey_accounts.rosters import columns as roster
from journey_cli.samples import sample_table, write_samples
from journey_contracts.documents import DocumentKind
from journey_contracts.external import DocumentSubmitted
from journey_curriculum.imports import objectives
from journey_files.spreadsheets.tables import read_table
from journey_hetionet_importer.network.files import read_network
from journey_ingest.parsing.reader import read_file
from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.export_formats import EXPORTS
from journey_lod_enricher.formats.detection import format_of
from journey_mastery.result_files.answer_histories import read_history
from journey_mastery.result_files.response_matrix import read_key, read_responses
from journey_runtime.kafka.delivery import read_event
from journey_runtime.kafka.envelope import CloudEvent
from journey_terminology.starter import starter_vocabulary
from tests.harness.questions import QUESTIONS, png
from tests.harness.school import SUBMITTED, inline_upload
from tests.harness.topics import structured
from tests.harness.workbooks import WAYS_TO_SAVE, Cell, Look
from tests.hetionet_importer.sample import write_sample
from tests.ingest.parsing.files import Pdf, saved
from tests.lod_enricher.test_files import MESH, OBO, RRF

_PAGE = b"""<html><head><title>Renin</title></head><body><h1>Renin</h1><ol start="3"><li>It
<b>rises</b><sup>2</sup><ul><li>in <a href="#n">shock</a></li></ul></li></ol>
<table><tr><th colspan="2">Dose</th></tr><tr><td rowspan="2">5</td><td>mg</td></tr><tr><td>g</td>
</tr></table><p><math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math></p></body>"""
_GIFT = b"::Q1:: [html]Which drug? {=Digoxin#Yes ~%0%Aspirin ~Heparin ####It is.}\n\n// A note\n"
_AIKEN = b"1. Which drug?\nA. Digoxin\nB. Aspirin\nC. Heparin\nANSWER: A\n\n2) And?\n*a) x\nb) y\n"
_RESPONSES = b"student,Q1,Q2,Q3\ns1,A,B,C\ns2,A,C,C\ns3,B,B,D\n"
_HISTORY = b"student,item,concept,time,correct\ns1,Q1,c,2027-01-13 09:00,1\ns1,Q2,c,2027-01-14,0\n"


def _word():
    document = docx.Document()
    document.add_heading("Renin", 1)
    document.add_paragraph("It rises", "List Number").add_run("2").font.superscript = True
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Dose"
    return saved(document)


def _sheet_of_questions(save):
    stem = ["Is 10", Cell("5", script="super"), Cell(" not", struck=True), " much?"]
    options = Cell(0.8, "0%", "80%", bold=True), Cell(1.5, "# ?/?", "1 1/2"), "<p>No</p>"
    rows = [["case", "stem", "A", "B", "C"], ["A man.", stem, *options], ["", "Why?", *options]]
    return save(rows, Look((3,), (6,), merged_down=((1, 2, 0),), pictures=((1, 1, png()),)))


def _workbook(kind):
    book = openpyxl.Workbook()
    for line in sample_table(kind).read_text().splitlines():
        book.active.append(line.split(","))
    return saved(book)


def targets(folder):
    """By name, a file and the function that reads one."""
    deck, syllabus = (each.read_bytes() for each in write_samples(folder))
    nodes, edges = write_sample(folder)
    vocabulary, items = starter_vocabulary(print), read_items(QUESTIONS.encode())

    def on_disk(read):
        def from_bytes(data):
            (folder / "damaged").write_bytes(data)
            return read(folder / "damaged")

        return from_bytes

    def document(name, kind=DocumentKind.LECTURE):
        return on_disk(lambda path: read_file(path, name, kind).model_dump_json())

    def questions(data):
        read_items(data).skip_unfit()

    def event(data):
        return read_event(CloudEvent.read({}, data), {SUBMITTED: DocumentSubmitted})

    terms = on_disk(lambda path: list(format_of(path).read(path)))
    pdf = Pdf(pageCompression=0).lines("Renin", size=18).lines("It rises in", "shock.", y=600)
    key = b"item,key\nQ1,A\nQ2,B\nQ3,C\n"
    return {
        "slides": (deck, document("a.pptx")),
        "word": (_word(), document("a.docx")),
        "pdf": (pdf.data(), document("a.pdf")),
        "markdown": (syllabus + _PAGE, document("a.md")),
        "text": (syllabus.replace(b"#", b""), document("a.txt", DocumentKind.TEXTBOOK)),
        "html": (_PAGE, document("a.html")),
        **{
            f"items-{name}": (export.write(items.entries, items.images), questions)
            for name, export in EXPORTS.items()
        },
        **{
            f"items-{save.__name__}": (_sheet_of_questions(save), questions)
            for save in WAYS_TO_SAVE
        },
        "items-gift": (_GIFT, questions),
        "items-aiken": (_AIKEN, questions),
        "roster": (sample_table("roster").read_bytes(), partial(read_table, layout=roster.LAYOUT)),
        "workbook": (_workbook("objectives"), partial(read_table, layout=objectives.LAYOUT)),
        "key": (key, read_key),
        "responses": (_RESPONSES, partial(read_responses, key=read_key(key), blank=None)),
        "history": (_HISTORY, partial(read_history, order=None)),
        "event": (structured(SUBMITTED, inline_upload("Renin."), "e")[0], event),
        "obo": (OBO.encode(), terms),
        "mesh": (MESH.encode(), terms),
        "rrf": (RRF.encode(), terms),
        "nodes": (nodes.read_bytes(), on_disk(lambda it: read_network(it, edges, vocabulary))),
        "edges": (edges.read_bytes(), on_disk(lambda it: read_network(nodes, it, vocabulary))),
    }
