"""Sample questions, written for these tests."""

import io

from PIL import Image

QUESTIONS = """\
id,stem,A,B,C,D,E,answer,rationale,category,tags
Q-1,Which drug inhibits the sodium pump of heart muscle?,Warfarin,Digoxin,Amlodipine,Aspirin,,B,\
It raises calcium in the cell.,Heart/Drugs,inotropes;week 1
Q-2,Each of these lowers potassium EXCEPT which?,Insulin,Furosemide,Amiloride,Albuterol,,C,,Kidney,
Q-3,Which nerve supplies the diaphragm?,Vagus,Phrenic,Radial,Ulnar,Median,B,,Chest,
"""


def png(colour="red", size=(8, 8)):
    saved = io.BytesIO()
    Image.new("RGB", size, colour).save(saved, "PNG")
    return saved.getvalue()
