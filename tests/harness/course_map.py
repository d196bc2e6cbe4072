"""A small curriculum for the sample school's course, and ways to look at it."""

from tests.harness.waiting import until

ILOS = """\
Course,Code,Text,LCME
CV-1,ILO-1,Explain how drugs strengthen the failing heart.,7.1
CV-1,ILO-2,Describe the prevention of blood clots with anticoagulants.,
"""
DIGOXIN = "Explain how digoxin increases the force of the heartbeat."
WARFARIN = "Describe how warfarin prevents clotting."
OBJECTIVES = f"""\
Course,Session,Week,Date,Objective,ILOs
CV-1,Heart failure drugs,1,2027-01-11,{DIGOXIN},ILO-1
CV-1,Anticoagulants,2,2027-01-18,{WARFARIN},
"""
SYLLABUS = f"""\
# Sample syllabus

## Learning objectives

By the end of the course, students will be able to:

1. {DIGOXIN}
2. {WARFARIN}

## Schedule

| Week | Session | Topics |
| --- | --- | --- |
| 1 | Heart failure drugs | Digoxin, furosemide |
| 2 | Anticoagulants | Warfarin, vitamin K |
| 3 | Lipids | Statins |
"""


class CourseMap:
    def __init__(self, school, course=None):
        self.school = school
        self.path = f"/v1/courses/{course or school.course}"

    def imported(self, **form):
        self.school.take("ilos", ILOS)
        self.school.take("objectives", OBJECTIVES, **form)
        return self.ready()

    def ready(self):
        until(lambda: self.school.admin.get(f"{self.path}/suggestions")["status"] == "ready")
        return self

    def listed(self, what, **query):
        return self.school.admin.get(f"{self.path}/{what}", limit=500, **query)["items"]

    def slo(self, word, **query):
        (found,) = [it for it in self.listed("objectives", **query) if word in it["text"]]
        return found

    def ilo(self, code, **query):
        ilos = self.school.admin.get(f"{self.path}/ilos", **query)["ilos"]
        (found,) = [each["id"] for each in ilos if each["code"] == code]
        return self.school.admin.get(f"{self.path}/ilos/{found}", **query)

    def link(self, word, code):
        return f"{self.path}/objectives/{self.slo(word)['id']}/fulfills/{self.ilo(code)['id']}"

    def task(self, kind, word, status="open"):
        def found():
            return self.school.tasks(status, kind=kind, for_others=True, q=word)

        return until(found)[0]
