"""Sample data, laid out as Ilios's source code writes its exports."""

from xml.sax.saxutils import escape

_DOMAIN = "http://sample.example"
_LEVELS = {"program": "program", "course": "sequence-block", "session": "event"}
_NAMESPACES = {
    "lom": "http://ltsc.ieee.org/xsd/LOM",
    "cf": "http://ns.medbiq.org/competencyframework/v1/",
    "co": "http://ns.medbiq.org/competencyobject/v1/",
    "hx": "http://ns.medbiq.org/lom/extend/v1/",
    "m": "http://ns.medbiq.org/member/v1/",
}
PCRS = "https://services.aamc.org/30/ci-school-web/pcrs/PCRS.html#aamc-pcrs-comp-c"


def _uri(name):
    """From a short name, such as course/1."""
    return name if name.startswith("http") else f"{_DOMAIN}/{name.replace('/', '_objective/')}"


def _references(names):
    path = "/CurriculumInventory/Expectations/CompetencyObject"
    return "".join(
        f"<CompetencyObjectReference>{path}[lom:lom/lom:general/lom:identifier/lom:entry="
        f"'{_uri(name)}']</CompetencyObjectReference>"
        for name in names
    )


def event(number, title, minutes, method, objectives=(), keywords=()):
    words = "".join(
        f'<Keyword hx:source="MeSH" hx:id="D0"><hx:string>{word}</hx:string></Keyword>'
        for word in keywords
    )
    how = f'<InstructionalMethod primary="true">{method}</InstructionalMethod>'
    if method.startswith("AM"):
        how = f'<AssessmentMethod purpose="Summative">{method}</AssessmentMethod>'
    return (
        f'<Event id="E{number}"><Title>{title}</Title><EventDuration>PT{minutes:02}M'
        f"</EventDuration>{words}{_references(objectives)}{how}</Event>"
    )


def block(number, title, events=(), objectives=(), children=()):
    level = "/CurriculumInventory/AcademicLevels/Level[@number='1']"
    held = "".join(
        '<SequenceBlockEvent required="true"><EventReference>/CurriculumInventory/Events/'
        f"Event[@id='E{key}']</EventReference></SequenceBlockEvent>"
        for key in events
    )
    nested = "".join(
        f"<SequenceBlockReference>/CurriculumInventory/Sequence/SequenceBlock[@id='{key}']"
        "</SequenceBlockReference>"
        for key in children
    )
    return (
        f'<SequenceBlock id="{number}" required="Required"><Title>{title}</Title>'
        f"<SequenceBlockLevels><StartingAcademicLevel>{level}</StartingAcademicLevel>"
        f"</SequenceBlockLevels>{_references(objectives)}{held}{nested}</SequenceBlock>"
    )


def inventory(events, blocks, objectives, relations):
    expected = "".join(
        f"<CompetencyObject><lom:lom><lom:general><lom:identifier><lom:entry>{_uri(name)}"
        f"</lom:entry></lom:identifier><lom:title><lom:string>{escape(text)}</lom:string>"
        "</lom:title></lom:general></lom:lom>"
        f'<co:Category term="{_LEVELS[name.partition("/")[0]]}-level-competency"/>'
        "</CompetencyObject>"
        for name, text in objectives.items()
    )
    related = "".join(
        f"<cf:Relation><cf:Reference1><cf:Entry>{_uri(above)}</cf:Entry></cf:Reference1>"
        f"<cf:Reference2><cf:Entry>{_uri(below)}</cf:Entry></cf:Reference2></cf:Relation>"
        for above, below in relations
    )
    prefixes = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<CurriculumInventory xmlns="http://ns.medbiq.org/curriculuminventory/v10/" {prefixes}>
<Institution><m:InstitutionName>Sample school</m:InstitutionName></Institution>
<Program><ProgramName>Sample MD</ProgramName></Program>
<Events>{"".join(events)}</Events>
<Expectations>{expected}<CompetencyFramework>{related}</CompetencyFramework></Expectations>
<AcademicLevels><Level number="1"><Label>Year 1</Label></Level></AcademicLevels>
<Sequence>{"".join(blocks)}</Sequence>
</CurriculumInventory>"""


INVENTORY = inventory(
    [
        event(11, "Nephron", 50, "IM013", ["course/1", "session/1"], ["Kidney Tubules, Distal"]),
        event(12, "Cases", 120, "IM008", ["session/2"]),
        event(13, "Cases", 120, "IM008"),
        event(14, "Final", 0, "AM004"),
        event(15, "Welcome", 30, ""),
    ],
    [
        block(1, "Organ systems", children=[2, 3]),
        block(2, "Renal Medicine", [11, 12, 13, 14], ["program/1", "course/1"]),
        block(3, "CV-1 Heart", [15]),
        block(4, "Renal Medicine, rural track", [11, 12, 13, 14]),
    ],
    {
        "program/1": "Apply biomedical science to patients.",
        "course/1": "Explain how the kidney handles salt &amp; water; and acid.",
        "session/1": "Describe the&nbsp;distal tubule.",
        "session/2": "Interpret a urinalysis.",
    },
    [
        (f"{PCRS}0202", "program/1"),
        (f"{PCRS}0299", "program/1"),
        ("program/1", "course/1"),
        ("course/1", "session/1"),
    ],
)
_LINK = "https://ilios.sample.example/courses/7/sessions"
OFFERINGS = f"""\
Course,Year,Session,Session Type,Duration,Offering Date,End Date,Location,Instructors,Web Link
Renal Medicine,2026,Cases,Small Group,2.00,"2027-03-09, 1:00 PM",,B,Sample Visitor,{_LINK}/13
Renal Medicine,2026,Cases,Small Group,2.00,"2027-03-02, 1:00 PM",,A,Sample teacher,{_LINK}/12
Renal Medicine,2026,Cases,Small Group,2.00,"2027-03-08, 1:00 PM",,A,Sample Visitor,{_LINK}/13
"""
OBJECTIVES = f"""\
Course,Session,Session Type,Objective,Instructors,First Offering,Hours,Web Link
Renal Medicine,Cases,Small Group,Interpret a urinalysis.,"Sample Q. Teacher, Sample Visitor",\
3/22/2027,0.83,{_LINK}/12
Renal Medicine,Cases,Movie,Stage kidney disease.,,,0,{_LINK}/13
"""
