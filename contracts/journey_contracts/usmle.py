"""The USMLE coordinates that a concept is tagged with.

The titles follow the content outline issued by the FSMB and NBME from 2024. The codes are ours,
as the owners publish none, and medical knowledge is split into normal and disease processes.
"""

from enum import StrEnum
from typing import Self

from pydantic import model_validator

from journey_contracts.base import Confidence, Model


class Axis(StrEnum):
    SYSTEM = "system"
    DISCIPLINE = "discipline"
    TASK = "task"


OUTLINE: dict[Axis, dict[str, str]] = {
    Axis.SYSTEM: {
        "HD": "Human Development",
        "IMM": "Immune System",
        "BLD": "Blood & Lymphoreticular System",
        "BEH": "Behavioral Health",
        "NRV": "Nervous System & Special Senses",
        "SKN": "Skin & Subcutaneous Tissue",
        "MSK": "Musculoskeletal System",
        "CV": "Cardiovascular System",
        "RSP": "Respiratory System",
        "GI": "Gastrointestinal System",
        "REN": "Renal & Urinary System",
        "PRG": "Pregnancy, Childbirth, & the Puerperium",
        "FRP": "Female and Transgender Reproductive System & Breast",
        "MRP": "Male and Transgender Reproductive System",
        "END": "Endocrine System",
        "MUL": "Multisystem Processes & Disorders",
        "BIO": "Biostatistics, Epidemiology/Population Health, & Interpretation of the Medical "
        "Literature",
        "SOC": "Social Sciences",
    },
    Axis.DISCIPLINE: {
        "PATH": "Pathology",
        "PHYS": "Physiology",
        "NUTR": "Nutrition",
        "ANAT": "Gross Anatomy & Embryology",
        "MICR": "Microbiology",
        "PHAR": "Pharmacology",
        "BEHS": "Behavioral Sciences",
        "BIOC": "Biochemistry",
        "HIST": "Histology & Cell Biology",
        "IMMU": "Immunology",
        "GENE": "Genetics",
    },
    Axis.TASK: {
        "MK_NORMAL": "Medical Knowledge: normal processes",
        "MK_DISEASE": "Medical Knowledge: mechanisms of disease",
        "DX": "Patient Care: Diagnosis",
        "MGT": "Patient Care: Management",
        "COM": "Communication",
        "PRO": "Professionalism, Including Legal and Ethical Issues",
        "SBP": "Systems-based Practice, Including Patient Safety",
        "PBL": "Practice-based Learning",
    },
}

LABELS: dict[Axis, str] = {
    Axis.SYSTEM: "USMLE_System",
    Axis.DISCIPLINE: "USMLE_Discipline",
    Axis.TASK: "USMLE_Task",
}


class UsmleTag(Model):
    axis: Axis
    code: str
    confidence: Confidence

    @model_validator(mode="after")
    def _is_in_the_outline(self) -> Self:
        if self.code not in OUTLINE[self.axis]:
            raise ValueError(f"{self.code!r} is not a USMLE {self.axis}")
        return self
