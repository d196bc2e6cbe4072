import docx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from journey_files.documents.office.markup import A, C, R
from tests.ingest.parsing.files import lines_of, saved, unzipped, zipped


def with_graphic(graphic, part):
    document = docx.Document()
    document.add_paragraph("Before.").add_run("HERE")
    document.add_paragraph("After.")
    parts = unzipped(saved(document))
    drawing = (
        f'<w:drawing><wp:inline><a:graphic xmlns:a="{A[1:-1]}" xmlns:r="{R[1:-1]}">'
        f"<a:graphicData>{graphic}</a:graphicData></a:graphic></wp:inline></w:drawing>"
    )
    relation = b'<Relationship Id="g" Type="graphic" Target="graphic.xml"/></Relationships>'
    story, relations = "word/document.xml", "word/_rels/document.xml.rels"
    parts[story] = parts[story].replace(b"<w:t>HERE</w:t>", drawing.encode())
    parts[relations] = parts[relations].replace(b"</Relationships>", relation)
    return zipped(parts | {"word/graphic.xml": part})


def test_a_chart_reads_as_a_table_where_it_stands(read):
    data = CategoryChartData()
    data.categories = ["Rest", "Exercise"]
    data.add_series("Pulse", [70, 150.5])
    chart = f'<c:chart xmlns:c="{C[1:-1]}" r:id="g"/>'
    document = read(with_graphic(chart, data.xml_bytes(XL_CHART_TYPE.LINE)), "a.docx")
    assert lines_of(document) == [
        *("Before.", "Chart | Pulse", "Rest | 70", "Exercise | 150.5", "After.")
    ]


def test_the_words_of_smartart_are_read(read):
    diagram = (
        f'<model xmlns:a="{A[1:-1]}"><pt><t><a:p><a:r><a:t>Renin</a:t></a:r></a:p></t></pt></model>'
    )
    document = read(with_graphic('<relIds r:dm="g"/>', diagram), "a.docx")
    assert lines_of(document) == ["Before.", "Renin", "After."]
    assert document.warnings == ("The words of SmartArt are read, but not its arrows or layout.",)
