"""A small school whose coverage can be worked out by hand.

    Concept       Cell        Confirmed   Items                     Objective   ILO
    Digoxin       CV, PHAR    yes         Q0, Q1                    S1          ILO-1 (7.1, MK)
                                          Q2                        S4          ILO-4 (7.2), a draft
    Furosemide    CV, PHAR    yes         Q3                        S2          ILO-2 (7.1, MK)
    Metoprolol    CV, PHAR    yes
    Amlodipine    CV, PHYS    yes
    Warfarin      BLD, PHAR   yes         Q6, not approved          S3          ILO-3 (7.1, 7.2)
    Atorvastatin  CV, BIOC    no

All that is in CV-1, in the first year of study. REN-1, in the second, has nothing.
"""

from tests.harness.classroom import Classroom
from tests.harness.course_map import CourseMap
from tests.harness.school import DRUGS, School

COURSES = """\
Code,Title,School,Program,Year,Phase,Block,Term,School year,Term starts,Term ends
CV-1,Heart,Medicine,MD,M1,Foundations,Heart,Autumn 2024,2024-25,2024-08-05,2024-12-20
REN-1,Kidney,Medicine,MD,M2,Systems,Kidney,Autumn 2024,2024-25,2024-08-05,2024-12-20
"""
ILOS = """\
Course,Code,Text,LCME,ACGME
CV-1,ILO-1,Explain how drugs strengthen the failing heart.,7.1,MK
CV-1,ILO-2,Explain how diuretics act.,7.1,MK
CV-1,ILO-3,Describe the prevention of blood clots.,7.1; 7.2,
CV-1,ILO-4,Recognize the toxicity of heart drugs.,7.2,
"""
OBJECTIVES = """\
Course,Session,Week,Objective code,Objective,ILOs,Unverified ILOs
CV-1,Heart failure,1,S1,Explain how digoxin increases the force of the heartbeat.,ILO-1,
CV-1,Diuretics,2,S2,Explain how furosemide acts on the kidney.,ILO-2,
CV-1,Anticoagulants,3,S3,Describe how warfarin prevents clotting.,ILO-3,
CV-1,Heart failure,1,S4,Recognize poisoning by digoxin.,,ILO-4
"""
TAGS = {
    "Digoxin": {"system": "CV", "discipline": "PHAR", "topic": "CV.HF"},
    "Furosemide": {"system": "CV", "discipline": "PHAR", "topic": "CV.HF"},
    "Metoprolol": {"system": "CV", "discipline": "PHAR"},
    "Amlodipine": {"system": "CV", "discipline": "PHYS"},
    "Warfarin": {"system": "BLD", "discipline": "PHAR"},
    "Atorvastatin": {"system": "CV", "discipline": "BIOC"},
}
_ASSESSED = {0: "S1", 1: "S1", 2: "S4", 3: "S2", 6: "S3"}


class MappedSchool(Classroom):
    def __init__(self, installation):
        School.__init__(self, installation)
        self.document = self.send_file()["id"]
        self.take("courses", COURSES)
        self.take("ilos", ILOS)
        self.take("objectives", OBJECTIVES, verify=True)
        self.processed(self.document)
        self.confirm(*(each for each in DRUGS if each != "Atorvastatin"))
        self.concepts = self.concept_ids()
        for name, tags in TAGS.items():
            self.teacher.call("PATCH", f"/v1/concepts/{self.concepts[name]}", json={"tags": tags})
        self.map = CourseMap(self)
        self.slos = {each["code"]: each["id"] for each in self.map.listed("objectives")}
        self.rest()
        self.items = dict(zip(_ASSESSED, self.take_samples(_ASSESSED), strict=True))
        for number, code in _ASSESSED.items():
            path = f"/v1/items/{self.items[number]}/alignment"
            self.teacher.put(path, {"objectives": [self.slos[code]]})
        self.rest()
        self.approve(*(self.items[number] for number in range(4)))
        self.units = {each["name"]: each["id"] for each in self.admin.get("/v1/units")}
        self.empty_course = self.admin.get("/v1/courses")["items"][1]["id"]

    def scan(self):
        """Its findings."""
        self.rest()
        assert self.once(self.admin.post("/v1/scans", None)["status_url"], "done", "failed")[
            "counts"
        ]
        return self.admin.get("/v1/findings", limit=500)["items"]

    def report(self, by=None, **asked):
        """The report, and its files by format."""
        url = (by or self.admin).post("/v1/reports", asked, 202)["status_url"]
        report = self.once(url, "issued", "failed")
        assert report["status"] == "issued", report
        formats = ("pdf", "docx", "csv")
        return report, {it: self.admin.raw("GET", f"{url}/files/{it}").content for it in formats}
